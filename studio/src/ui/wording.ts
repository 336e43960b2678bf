/** A problem as a terminal shows it: its place, its line with carets below, and its fix. */
const POINTED =
  /(?<=^|: )[^\s:]*[a-zA-Z][\w.-]*(?<!T\d\d):(\d+):\d+: (?:step "(.*?)": )?(.*)(?:\n {2}.*\n +\^+)?(?:\n {2}(.*))?/gm;

/** Advice for the command line, and where the same is done in the studio. */
const BUTTONS: [RegExp, string][] = [
  [/load it with: refinery dataset load \S+ FILE/g, "load it under Datasets"],
  [/go on with: refinery resume [\w.-]+/g, "its page has Resume"],
  [/see why with: refinery status [\w.-]+/g, "its page says why"],
  [/to undo that: refinery rollback [\w.-]+/g, "to undo that, roll it back under Versions"],
  [/end it with: refinery job cancel [\w.-]+/g, "cancel it on the job's page"],
  [/create it with: refinery connection create [^\n;]*/g, "create it under Connections"],
  [/; see: refinery connection\b/g, " under Connections"],
  [/see them with: refinery rejects [\w.-]+( --group)?/g, "see them under Rejects"],
  [/use refinery discard/g, "discard it under Rejects"],
  [/as refinery rejects NAME --json writes them/g, "as Export writes them"],
  [/run the flow with: refinery publish/g, "publish the flow"],
  [/run the flow with refinery run, or on a server with refinery job save/g, "run the flow as a job"],
];

/** The server words its messages for a terminal too. This gives them as they suit a page. */
export function plainly(message: string): string {
  const joined = message.replace(
    POINTED,
    (_all, line: string, step: string | undefined, what: string, fix: string | undefined) =>
      `${step ? `Step “${step}”` : `Line ${line}`}: ${what}${fix ? `; ${fix}` : ""}`,
  );
  return BUTTONS.reduce((text, [advice, instead]) => text.replace(advice, instead), joined);
}
