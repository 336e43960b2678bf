import clsx from "clsx";
import { type ChangeObject, diffArrays } from "diff";
import { type ReactNode, useState } from "react";
import { Segments, titleOf } from "@/ui";
import { isMapping, type Mapping, textOf, type Value } from "../editor/draft/flow";
import { nameOf, placeOf } from "../editor/draft/naming";
import { readFlow } from "../editor/draft/yaml";
import { detailOf, titleOfStep } from "../editor/steps/describe";
import styles from "./Publish.module.css";

interface Part {
  title: string;
  detail: string;
  /** All that it says, which the words may not. */
  whole: string;
  value: Value | undefined;
}

const inOrder = (keys: Mapping) =>
  Object.fromEntries(Object.entries(keys).sort(([a], [b]) => a.localeCompare(b)));

/** A value with its quotes and brackets. */
function exactly(value: Value | undefined): string {
  if (Array.isArray(value)) return `[${value.map(exactly).join(", ")}]`;
  if (!isMapping(value)) return typeof value === "string" ? JSON.stringify(value) : String(value);
  return `{${Object.entries(value)
    .map(([key, inner]) => `${key}: ${exactly(inner)}`)
    .join(", ")}}`;
}

/** The keys in which a part differs from others that have the same words. */
function unsaidOf(part: Part, changed: Part[]) {
  const twins = changed.filter(
    (each) => each !== part && each.title === part.title && each.detail === part.detail,
  );
  if (twins.length === 0) return "";
  if (twins.some(({ whole }) => whole === part.whole)) return " (moved)";
  if (!isMapping(part.value)) return ` · exactly ${exactly(part.value)}`;
  return Object.entries(part.value)
    .filter(([key, own]) =>
      twins.some(({ value }) => !isMapping(value) || exactly(value[key]) !== exactly(own)),
    )
    .map(([key, own]) => ` · ${key.replaceAll("_", " ")} ${exactly(own)}`)
    .join("");
}

function detailOfEnd(end: Mapping) {
  const place = placeOf(end) ?? "topic";
  const options = detailOf({ ...end, [place]: undefined, topics: undefined, topic_pattern: undefined });
  return `the ${place} ${nameOf(end)}${options && ` · ${options}`}`;
}

const inputOf = ({ input }: Mapping) => (input == null ? "" : ` · from ${textOf(input)}`);

/** A flow in words, a line for each part. */
function partsOf(text: string): Part[] {
  const flow = readFlow(text);
  if (!flow) return [];
  const { sources, steps, targets, name, description, project, ...settings } = flow;
  const part = (title: string, detail: string, value: Value | undefined) => ({
    title,
    detail,
    value,
    whole: `${title} ${exactly(isMapping(value) ? inOrder(value) : value)}`,
  });
  return [
    ...Object.entries(sources).map(([called, source]) =>
      part("Reads", `${detailOfEnd(source)}${called === "source" ? "" : ` as ${called}`}`, source),
    ),
    ...steps.map((step) =>
      part(titleOfStep(step), `${detailOf(step)}${inputOf(step)}${step.disabled ? " (disabled)" : ""}`, step),
    ),
    ...targets.map((target) => part("Writes", detailOfEnd(target) + inputOf(target), target)),
    ...Object.entries(settings).map(([key, value]) => part(titleOf(key), textOf(value), value)),
  ];
}

/** Whether two texts say different things, comments and layout apart. */
export const differ = (one: string, other: string) =>
  JSON.stringify(readFlow(one)) !== JSON.stringify(readFlow(other));

const worded = ({ title, detail }: Part) => (
  <>
    <b>{title}</b> <span>{detail}</span>
  </>
);

export const Outline = ({ text }: { text: string }) => (
  <ol className={styles.lines} aria-label="What it does">
    {partsOf(text).map((part, index) => (
      <li key={index}>{worded(part)}</li>
    ))}
  </ol>
);

const VIEWS = [
  { value: "words", label: "In words" },
  { value: "yaml", label: "YAML" },
] as const;

/** How one text of a flow differs from another. */
export function Changes({ before, after }: { before: string; after: string }) {
  const [view, setView] = useState<"words" | "yaml">("words");
  const parts = diffArrays(partsOf(before), partsOf(after), { comparator: (a, b) => a.whole === b.whole });
  const changed = parts.flatMap(({ added, removed, value }) => (added || removed ? value : []));
  const inFull = (part: Part) =>
    worded(changed.includes(part) ? { ...part, detail: part.detail + unsaidOf(part, changed) } : part);
  const summary =
    before === after ? "Nothing differs" : changed.length > 0 ? "What differs" : "Only the YAML differs";
  return (
    <>
      <div className="row">
        <h3 className="grow">{summary}</h3>
        <Segments label="Show the changes" value={view} options={VIEWS} onChange={setView} />
      </div>
      {view === "words" ? (
        <Lines runs={parts} show={inFull} />
      ) : (
        <TextChanges before={before} after={after} />
      )}
    </>
  );
}

export function TextChanges({ before, after }: { before: string; after: string }) {
  const linesOf = (text: string) => text.trimEnd().split(/\r?\n/);
  return <Lines runs={diffArrays(linesOf(before), linesOf(after))} show={(line) => <pre>{line}</pre>} />;
}

function Lines<T>({ runs, show }: { runs: ChangeObject<T[]>[]; show: (line: T) => ReactNode }) {
  return (
    <ol className={styles.lines} aria-label="Changes">
      {runs.flatMap(({ value, added, removed }, run) =>
        value.map((line, index) => (
          <li key={`${run} ${index}`} className={clsx(added && styles.added, removed && styles.removed)}>
            <span className={styles.sign} aria-hidden>
              {added ? "+" : removed && "−"}
            </span>
            {(added || removed) && <span className="visually-hidden">{added ? "Added: " : "Removed: "}</span>}
            {show(line)}
          </li>
        )),
      )}
    </ol>
  );
}
