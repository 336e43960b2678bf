import type { Flow, Mapping } from "./draft/flow";
import { editFlow } from "./draft/yaml";

/** A part of the flow as it is being changed. The data shows it, but the draft does not have it yet. */
export interface Pending {
  part: "steps" | "targets" | "source";
  index: number;
  isNew: boolean;
  value: Mapping;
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

export const pathOf = ({ part, index }: Pending) => (part === "source" ? [part] : [part, index]);

/** Whether closing it would lose something that the user entered. */
export const holdsWork = (pending: Pending | null) =>
  pending !== null && (pending.revised === true || pending.place === "line");

export function withPending(text: string, pending: Pending | null): string {
  if (!pending) return text;
  const { part, index, isNew, value } = pending;
  return editFlow(text, (flow) => ({
    ...flow,
    [part]: part === "source" ? value : flow[part].toSpliced(index, isNew ? 0 : 1, ...valuesOf(pending)),
  }));
}

export function openedOn(flow: Flow, pending: Pending): Opened {
  const { part, index } = pending;
  return { pending, on: JSON.stringify(part === "source" ? flow.source : (flow[part][index] ?? null)) };
}

/**
 * Where an open form stands now that someone else may have changed the flow. It follows its step.
 * If that is gone, a form that was only looked at goes too, and one with work in it becomes a new step.
 */
export function placed(flow: Flow, { pending, on }: Opened): Pending | null {
  const { part, index, isNew } = pending;
  if (part === "source") return on === JSON.stringify(flow.source) || holdsWork(pending) ? pending : null;
  const last = flow[part].length;
  if (isNew) return index <= last ? pending : { ...pending, index: last };
  if (on === JSON.stringify(flow[part][index])) return pending;
  const found = flow[part].findIndex((each) => JSON.stringify(each) === on);
  if (found >= 0) return { ...pending, index: found };
  return holdsWork(pending) ? { ...pending, isNew: true, index: Math.min(index, last) } : null;
}
