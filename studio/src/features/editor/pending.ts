import { type Flow, listOf, type Mapping, textOf } from "./draft/flow";
import { insertSteps, outletAt, replaceSteps, setSource, setTarget, type Spot } from "./draft/graphEdits";
import { sourceNameFor } from "./draft/naming";
import { freeId, isLine, wiringOf } from "./draft/wiring";
import { editFlow } from "./draft/yaml";

/** A part of the flow as it is being changed. The data shows it, but the draft does not have it yet. */
export interface Pending extends Spot {
  part: "steps" | "targets" | "source";
  isNew: boolean;
  value: Mapping;
  /** What the user has called a source. */
  name?: string;
  /** New steps that go in after this one, and are previewed and applied with it. */
  following?: Mapping[];
  /** Where it is edited. With "list" it has no form, and the bar above the grid applies it. */
  place: "panel" | "line" | "dialog" | "list";
  /** Tells one opening of a form from the next. */
  serial: number;
  /** Whether the user has tried to apply it, and so is told of what is still missing. */
  tried?: boolean;
  revised?: boolean;
}

/** What is pending, and what stood in its place when it was opened. */
export interface Opened {
  pending: Pending;
  on: string;
}

export const valuesOf = ({ value, following = [] }: Pending) => [value, ...following];

const partsOf = (flow: Flow, part: Pending["part"]) =>
  part === "source" ? Object.values(flow.sources) : flow[part];

/** A source keeps its name, and a new one is named after what it reads, unless the user names it. */
export function nameOfSource(flow: Flow, { index, isNew, name, value }: Pending): string {
  const { sources, steps } = wiringOf(flow);
  const own = isNew ? undefined : sources[index];
  if (own !== undefined && (!name || name === own)) return own;
  const taken = [...sources, ...steps.map(({ id }) => id)].filter((each) => each !== own);
  return freeId(textOf(name) || sourceNameFor(value), taken);
}

export const pathOf = (flow: Flow, pending: Pending) =>
  pending.part === "source" ? [pending.part, nameOfSource(flow, pending)] : [pending.part, pending.index];

/** Whether closing it would lose something that the user entered. */
export const holdsWork = (pending: Pending | null) =>
  pending !== null && (pending.revised === true || pending.place === "line");

/** The flow as it would be if this were applied. */
export function applied(flow: Flow, pending: Pending | null): Flow {
  if (!pending) return flow;
  const { part, index, isNew, value, after } = pending;
  if (part === "source") return setSource(flow, index, nameOfSource(flow, pending), value);
  if (part === "targets") return setTarget(flow, index, isNew, value, after);
  return isNew ? insertSteps(flow, pending, valuesOf(pending)) : replaceSteps(flow, index, valuesOf(pending));
}

export const withPending = (text: string, pending: Pending | null) =>
  pending ? editFlow(text, (flow) => applied(flow, pending)) : text;

export function openedOn(flow: Flow, pending: Pending): Opened {
  return { pending, on: JSON.stringify(partsOf(flow, pending.part)[pending.index] ?? null) };
}

/**
 * Where an open form stands now that someone else may have changed the flow. It follows its step.
 * If that is gone, a form that was only looked at goes too, and one with work in it becomes a new step.
 */
export function placed(flow: Flow, { pending, on }: Opened): Pending | null {
  const { part, index, isNew } = pending;
  const parts = partsOf(flow, part);
  const last = parts.length;
  if (isNew)
    return index === last || (index < last && part !== "source") ? pending : { ...pending, index: last };
  if (on === JSON.stringify(parts[index])) return pending;
  const found = parts.findIndex((each) => JSON.stringify(each) === on);
  if (found >= 0) return { ...pending, index: found };
  if (!holdsWork(pending)) return null;
  return part === "source" && index < last
    ? pending
    : { ...pending, isNew: true, index: Math.min(index, last) };
}

/** In a flow that is not one line: whose rows the grid shows, and whose reach what is pending. */
export function inputsToView(flow: Flow, pending: Pending | null, outlet: string) {
  const wiring = wiringOf(flow);
  if (isLine(wiring) && isLine(wiringOf(applied(flow, pending)))) return {};
  if (!pending) return { shownInputs: [outlet], ownInputs: [outlet] };
  const { part, index, isNew, value, after } = pending;
  if (part === "source") return { shownInputs: [nameOfSource(flow, pending)] };
  const own = isNew ? undefined : wiring[part][index]?.inputs;
  const ownInputs =
    value.input == null
      ? (own ?? [outletAt(wiring, { index: part === "steps" ? index : flow.steps.length, after })])
      : listOf(value.input).map(textOf);
  return { shownInputs: part === "targets" ? ownInputs : undefined, ownInputs };
}
