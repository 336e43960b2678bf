import { useQueryClient } from "@tanstack/react-query";
import { createContext, useContext, useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { useSearchParams } from "react-router";
import type { Schemas } from "@/api/client";
import { useDebounced } from "@/ui";
import { DraftStore } from "./draft/DraftStore";
import type { Flow, Mapping } from "./draft/flow";
import { isStream } from "./draft/naming";
import { editFlow, readFlow } from "./draft/yaml";
import { NO_CELLS, remarksAt, sheetQuery, useSheet, type View, type Window } from "./queries";

/** A part of the flow as it is being changed. The data shows it, but the draft does not have it yet. */
export interface Pending {
  part: "steps" | "targets" | "source";
  index: number;
  isNew: boolean;
  value: Mapping;
  /** Where it is edited. */
  place: "panel" | "line" | "dialog";
  /** Tells one opening of a form from the next. */
  serial: number;
  /** Whether the user has tried to apply it, and so is told of what is still missing. */
  tried?: boolean;
  revised?: boolean;
}

/** The columns that were clicked, or one cell's column and text. */
export interface Selection {
  columns: string[];
  cell?: { text: string | null };
}

export type Showing = Pick<Window, "show" | "of">;
export type SampleChoice = Pick<View, "sample" | "take">;

const KEPT: Showing = { show: "kept", of: null };
const NO_FLOW: Flow = { source: {}, steps: [], targets: [] };
const SOURCE_SETTLES_AFTER = 400;
let serial = 0;

function withPending(text: string, pending: Pending | null): string {
  if (!pending) return text;
  const { part, index, isNew, value } = pending;
  return editFlow(text, (flow) => ({
    ...flow,
    [part]: part === "source" ? value : flow[part].toSpliced(index, isNew ? 0 : 1, value),
  }));
}

/** What a pending part replaces, or for a new one whether its place is there, in a form that compares. */
function placeIn(flow: Flow, { part, index, isNew }: Pending): string {
  if (part === "source") return JSON.stringify(flow.source);
  return isNew ? String(index <= flow[part].length) : JSON.stringify(flow[part][index] ?? null);
}

export const pathOf = ({ part, index }: Pending) => (part === "source" ? [part] : [part, index]);

/** All that the parts of the editor share. */
export function useSession(project: string, saved: Schemas["Draft"]) {
  const client = useQueryClient();
  const [store] = useState(() => new DraftStore(project, saved));
  useEffect(() => store.follow(), [store]);
  const draft = useSyncExternalStore(store.subscribe, store.snapshot);
  const text = draft.flow;
  const parsed = useMemo(() => readFlow(text), [text]);
  const flow = parsed ?? NO_FLOW;

  // An undo, or someone else's edit, may take away what a form was opened on. The form then goes too.
  const [opened, setOpened] = useState<{ pending: Pending; on: string } | null>(null);
  const pending = opened && opened.on === placeIn(flow, opened.pending) ? opened.pending : null;
  const [selection, select] = useState<Selection | null>(null);
  const [wanted, setShowing] = useState(KEPT);
  const showing = !pending && (wanted.show === "all" || wanted.show === "affected") ? KEPT : wanted;

  const [search, setSearch] = useSearchParams();
  const asked = Number.parseInt(search.get("step") ?? "");
  /** How many steps are applied to the data that is shown; new ones go in at this index. */
  const position = asked >= 0 ? Math.min(asked, flow.steps.length) : flow.steps.length;

  // Each source is sampled anew, so one that is being typed has to settle first.
  const settledSource = useDebounced(pending?.part === "source" ? pending : null, SOURCE_SETTLES_AFTER);
  const shown = pending?.part === "source" ? settledSource : pending;
  const shownText = useMemo(() => withPending(text, shown), [text, shown]);
  const choice = draft.extras.sample as SampleChoice | undefined;
  const sample = choice?.sample ?? (isStream(flow.source) ? "newest" : "first");
  const take = choice?.take ?? 0;
  const steps = pending
    ? { source: 0, steps: pending.index + 1, targets: flow.steps.length }[pending.part]
    : position;
  const view: View = useMemo(
    () => ({ flow: shownText, steps, sample, take }),
    [shownText, steps, sample, take],
  );
  const before = pending?.part === "steps" ? pending.index : steps;
  const inputView: View = useMemo(
    () => ({ flow: text, steps: before, sample, take }),
    [text, before, sample, take],
  );
  const checked = useSheet(view);

  function close() {
    setOpened(null);
    setShowing(KEPT);
  }

  function goTo(step: number | null) {
    setSearch(
      (old) => {
        const next = new URLSearchParams(old);
        if (step === null) next.delete("step");
        else next.set("step", String(step));
        return next;
      },
      { replace: true, flushSync: true },
    );
  }

  function open(
    part: Pending["part"],
    index: number,
    isNew: boolean,
    value: Mapping,
    place: Pending["place"] = "panel",
  ) {
    const next = { part, index, isNew, value, place, serial: ++serial };
    setOpened({ pending: next, on: placeIn(flow, next) });
    setShowing(part === "steps" ? { show: "all", of: null } : KEPT);
  }

  const placeFor = (step: Mapping) => (step.op === "join" ? "dialog" : "panel");
  const edit = (change: (flow: Flow) => Flow) => store.setText(editFlow(store.snapshot().flow, change));

  /** Applies a step at once, where the user is looking. */
  function add(step: Mapping) {
    edit((old) => ({ ...old, steps: old.steps.toSpliced(position, 0, step) }));
    if (search.has("step")) goTo(position < flow.steps.length ? position + 1 : null);
    select((old) => old && { columns: old.columns });
    close();
  }

  /** Puts what is pending into the draft, unless it has a problem. Says whether it did. */
  async function apply(): Promise<boolean> {
    if (!pending) return false;
    const next = withPending(text, pending);
    const report = await client
      .fetchQuery(sheetQuery(project, { ...view, flow: next }, NO_CELLS))
      .catch(() => null);
    if (
      !report ||
      remarksAt(report.problems, ...pathOf(pending)).length > 0 ||
      store.snapshot().flow !== text
    ) {
      setOpened((old) => old && { ...old, pending: { ...old.pending, tried: true } });
      return false;
    }
    store.setText(next);
    if (pending.part === "steps" && pending.isNew && search.has("step")) {
      goTo(pending.index < flow.steps.length ? pending.index + 1 : null);
    }
    select((old) => old && { columns: old.columns });
    close();
    return true;
  }

  return {
    project,
    name: saved.name,
    store,
    draft,
    text,
    /** Empty while the text is not YAML. */
    flow,
    isReadable: parsed !== null,
    edit,
    extras: draft.extras,
    setExtra: store.setExtra,

    /** The data as the user sees it, with what is pending. */
    view,
    /** The data as it reaches the pending step. */
    inputView,
    /** The view's columns, counts and problems. */
    sheet: checked.data,
    checked,
    position,
    showing,
    setShowing,
    /** Shows the data as it is after this many steps. */
    viewAfter(count: number, rows = KEPT) {
      setOpened(null);
      setShowing(rows);
      goTo(count < flow.steps.length ? count : null);
    },

    selection,
    select,
    pending,
    add,
    /** Previews a new step where the user is looking, with its form open. */
    propose: (step: Mapping, place?: Pending["place"], index = position) =>
      open("steps", index, true, step, place ?? placeFor(step)),
    openStep: (index: number) =>
      open("steps", index, false, flow.steps[index] ?? {}, placeFor(flow.steps[index] ?? {})),
    openSource: () => open("source", 0, false, flow.source),
    /** With an index past the last, it is a new target that starts from the value. */
    openTarget: (index: number, value: Mapping = {}) =>
      open("targets", index, index >= flow.targets.length, flow.targets[index] ?? value),
    revise: (value: Mapping) =>
      setOpened((old) => old && { ...old, pending: { ...old.pending, value, revised: true } }),
    apply,
    close,
  };
}

export type Session = ReturnType<typeof useSession>;

export const SessionContext = createContext<Session | null>(null);

export function useEditor(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This belongs inside the editor.");
  return session;
}
