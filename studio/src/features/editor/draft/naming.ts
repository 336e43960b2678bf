import { firstSource, type Flow, listOf, type Mapping, textOf } from "./flow";

const PLACES = ["topic", "file", "table", "query", "dataset", "flow", "connector"] as const;

export type Place = (typeof PLACES)[number];

const topicsOf = (end: Mapping) => end.topic ?? end.topics ?? end.topic_pattern;

/** Which kind of thing a source or a target names. */
export const placeOf = (end: Mapping): Place | undefined =>
  topicsOf(end) === undefined ? PLACES.find((place) => end[place] !== undefined) : "topic";

/** What a source or a target is called. */
export const nameOf = (end: Mapping) => textOf(topicsOf(end) ?? end[placeOf(end) ?? "topic"]);

/** Whether a source has no end, so that its flow is published rather than run as a job. */
export const isStream = (source: Mapping) => placeOf(source) === "topic" || source.flow !== undefined;

export const readsTopics = (flow: Flow) => isStream(firstSource(flow));

/** Any text as a name for a flow or a dataset. */
export function slug(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return (
    plain
      .replace(/[^A-Za-z0-9]+/g, "-")
      .slice(0, 80)
      .replace(/^-|-$/g, "")
      .toLowerCase() || "data"
  );
}

/** A file's name without its folders and its extension. */
export const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/(\.\w+)?(\.gz)?$/, "");

/** The name, or the first with a number after it that is not taken. */
export function freeName(name: string, taken: string[]): string {
  let free = name;
  for (let repeat = 2; taken.includes(free); repeat++) free = `${name}-${repeat}`;
  return free;
}

function subjectOf(source: Mapping): string {
  const place = placeOf(source);
  if (place === "query") return place;
  return place === "file" ? stemOf(nameOf(source)) : textOf(listOf(source.topics)[0]) || nameOf(source);
}

export const flowNameFor = (source: Mapping, analysis: boolean) =>
  `${slug(subjectOf(source))}-${analysis ? "analysis" : "clean"}`;

/** What steps call a source. */
export const sourceNameFor = (source: Mapping) =>
  slug(subjectOf(source)).replaceAll("-", "_").replace(/^\d/, "from_$&");

/** Where a new flow writes: a topic that is not there yet, or a file in the workspace. */
export function targetFor(source: Mapping, flow: string, project: string, topics: string[]): Mapping {
  if (isStream(source))
    return { topic: freeName(`${source.topic_pattern ? flow : subjectOf(source)}.clean`, topics) };
  return { file: `${project === "default" ? "" : `${project}/`}${flow}.csv` };
}
