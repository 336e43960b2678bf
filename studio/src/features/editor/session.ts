import { CancelledError, useQueryClient } from "@tanstack/react-query";
import {
  createContext,
  useContext,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import type { Schemas } from "@/api/client";
import { useDebounced } from "@/ui";
import { DraftStore } from "./draft/DraftStore";
import { type Flow, type Mapping, NO_FLOW } from "./draft/flow";
import { insertSteps, replaceSteps, type Spot, spotAfter } from "./draft/graphEdits";
import { readsTopics } from "./draft/naming";
import { isLine, wiringOf } from "./draft/wiring";
import { editFlow, readFlow } from "./draft/yaml";
import {
  holdsWork,
  inputsToView,
  type Opened,
  openedOn,
  pathOf,
  type Pending,
  placed,
  valuesOf,
  withPending,
} from "./pending";
import { faultsAt, NO_CELLS, sheetQuery, useSheet, type View, type Window } from "./queries";
import { useAllRows } from "./useAllRows";
import { useViewpoint } from "./useViewpoint";

export type { Pending };

/** The columns that were clicked, or one cell's column and text. */
export interface Selection {
  columns: string[];
  /** `part` is the stretch of the text that was selected. */
  cell?: { text: string | null; part?: { start: number; end: number } };
}

export type Showing = Pick<Window, "show" | "of" | "together" | "hidden" | "opened" | "where">;
export type SampleChoice = Pick<View, "sample" | "take">;

const KEPT: Showing = { show: "kept", of: null };
const SOURCE_SETTLES_AFTER = 400;
let serial = 0;

const spotOf = ({ index, after, branch }: Spot): Spot => ({ index, after, branch });

/** All that the parts of the editor share. */
export function useSession(project: string, saved: Schemas["Draft"]) {
  const client = useQueryClient();
  const [store] = useState(() => new DraftStore(project, saved));
  useEffect(() => store.follow(), [store]);
  const draft = useSyncExternalStore(store.subscribe, store.snapshot);
  const text = draft.flow;
  const parsed = useMemo(() => readFlow(text), [text]);
  const flow = parsed ?? NO_FLOW;
  const wiring = useMemo(() => wiringOf(flow), [flow]);

  const [opened, setOpened] = useState<Opened | null>(null);
  const pending = useMemo(() => opened && placed(flow, opened), [flow, opened]);
  // For what waits: an answer of the server's, or the user's to a question.
  const latest = useRef(opened);
  useLayoutEffect(() => void (latest.current = pending && opened), [pending, opened]);
  const revising = useRef<Promise<unknown>>(null);
  const [interruption, setInterruption] = useState<{ proceed: () => void } | null>(null);

  const [selection, select] = useState<Selection | null>(null);
  const [wanted, setShowing] = useState(KEPT);
  const together = pending?.following && valuesOf(pending).length;
  const rows = !pending && (wanted.show === "all" || wanted.show === "affected") ? KEPT : wanted;
  const showing: Showing = together ? { ...rows, together } : rows;

  const { position, outlet, isAtEnd, goTo } = useViewpoint(wiring);
  /** Where a new step goes in. */
  const here: Spot = isLine(wiring) ? { index: position } : spotAfter(flow, outlet);

  // Each source is sampled anew, so one that is being typed has to settle first.
  const settledSource = useDebounced(pending?.part === "source" ? pending : null, SOURCE_SETTLES_AFTER);
  const shown = pending?.part === "source" ? settledSource : pending;
  const shownText = useMemo(() => withPending(text, shown), [text, shown]);
  const choice = draft.extras.sample as SampleChoice | undefined;
  const sample = choice?.sample ?? (readsTopics(flow) ? "newest" : "first");
  const take = choice?.take ?? 0;
  const steps = pending
    ? { source: 0, steps: pending.index + (together ?? 1), targets: flow.steps.length }[pending.part]
    : position;
  const { shownInputs, ownInputs } = useMemo(() => inputsToView(flow, shown, outlet), [flow, shown, outlet]);
  const sampled: View = useMemo(
    () => ({ flow: shownText, steps, sample, take, inputs: shownInputs }),
    [shownText, steps, sample, take, shownInputs],
  );
  const { cover, ...allRows } = useAllRows(project, sampled);
  const view = useMemo(() => cover(sampled), [cover, sampled]);
  const before = pending?.part === "steps" ? pending.index : steps;
  const inputView: View = useMemo(
    () => cover({ flow: text, steps: before, sample, take, inputs: ownInputs }),
    [cover, text, before, sample, take, ownInputs],
  );
  const checked = useSheet(view, together ? { ...NO_CELLS, together } : NO_CELLS);

  function change(next: Opened | null) {
    latest.current = next;
    setOpened(next);
  }

  const amend = (changes: Partial<Pending>) =>
    change(latest.current && { ...latest.current, pending: { ...latest.current.pending, ...changes } });

  function close() {
    change(null);
    setShowing(KEPT);
  }

  /** Does what would take an open form away. If the form holds work, the user is asked first. */
  function leaving(proceed: () => void) {
    if (holdsWork(latest.current?.pending ?? null)) setInterruption({ proceed });
    else proceed();
  }

  const open = (next: Omit<Pending, "serial">) =>
    leaving(() => {
      change(openedOn(flow, { ...next, serial: ++serial }));
      setShowing(next.part === "steps" ? { show: "all", of: null } : KEPT);
    });

  const placeFor = (step: Mapping) => (step.op === "join" ? "dialog" : "panel");
  const write = (edit: (flow: Flow) => Flow) => store.setText(editFlow(store.snapshot().flow, edit));

  /** Closes the form, and looks at the data after so many new steps at this index. */
  function settle(index: number, added: number) {
    if (added > 0 && (!isAtEnd || !isLine(wiring))) goTo(index < flow.steps.length ? index + added : null);
    select((old) => old && { columns: old.columns });
    close();
  }

  /** Applies one step or several at once, where the user is looking unless a spot is given. */
  const add = (added: Mapping | Mapping[], spot = here) =>
    leaving(() => {
      const all = [added].flat();
      write((old) => insertSteps(old, spot, all));
      settle(spot.index, all.length);
    });

  /** Applies a step at once if it fits, and else opens its form, which says why not. */
  async function attempt(value: Mapping): Promise<boolean> {
    const step = { part: "steps", ...here, isNew: true, value, place: "panel", serial } as const;
    const tried = cover({
      ...sampled,
      flow: withPending(text, step),
      steps: here.index + 1,
      inputs: undefined,
    });
    const report = await client.fetchQuery(sheetQuery(project, tried, NO_CELLS)).catch(() => null);
    const fits = report !== null && faultsAt(report.problems, "steps", here.index).length === 0;
    if (fits) add(value);
    else open({ ...step, tried: true });
    return fits;
  }

  /** Puts what is pending into the draft, unless it has a problem. Says whether it did. */
  async function apply(): Promise<boolean> {
    await revising.current;
    const now = latest.current && placed(flow, latest.current);
    if (!now) return false;
    const next = withPending(text, now);
    const check = () => client.fetchQuery(sheetQuery(project, cover({ ...sampled, flow: next }), NO_CELLS));
    // A save that ends meanwhile refreshes every query, which cancels this one.
    const report = await check()
      .catch((error: unknown) => (error instanceof CancelledError ? check() : null))
      .catch(() => null);
    const hasProblem = (_: Mapping, at: number) =>
      faultsAt(report?.problems, ...pathOf(flow, { ...now, index: now.index + at })).length > 0;
    if (!report || valuesOf(now).some(hasProblem) || store.snapshot().flow !== text) {
      amend({ tried: true });
      return false;
    }
    store.setText(next);
    settle(now.index, now.part === "steps" && now.isNew ? valuesOf(now).length : 0);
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
    wiring,
    isReadable: parsed !== null,
    edit: (edit: (flow: Flow) => Flow) => leaving(() => write(edit)),
    undo: () => leaving(store.undo),
    redo: () => leaving(store.redo),
    extras: draft.extras,
    setExtra: store.setExtra,

    /** The data as the user sees it, with what is pending. */
    view,
    /** The data as it reaches the pending step. */
    inputView,
    /** The view's columns, counts and problems. */
    sheet: checked.data,
    checked,
    allRows,
    position,
    /** The source, step or route whose rows are shown. */
    outlet,
    showing,
    setShowing,
    /** Shows the data as it leaves the step with this number, or a source. */
    viewAfter: (count: number, rows = KEPT, at?: string) =>
      leaving(() => {
        change(null);
        setShowing(rows);
        goTo(count < flow.steps.length ? count : null, at);
      }),

    selection,
    select,
    pending,
    add,
    attempt,
    /** Previews a new step where the user is looking, with its form open. */
    propose: (value: Mapping, place?: Pending["place"], spot = here) =>
      open({ ...spotOf(spot), part: "steps", isNew: true, value, place: place ?? placeFor(value) }),
    /** Previews new steps together, with no form. An empty list ends such a preview. */
    stage([value, ...following]: Mapping[]) {
      if (value) open({ part: "steps", ...here, isNew: true, value, following, place: "list" });
      else if (latest.current?.pending.place === "list") close();
    },
    openStep(index: number) {
      const value = flow.steps[index] ?? {};
      if (pending?.part !== "steps" || pending.isNew || pending.index !== index)
        open({ part: "steps", index, isNew: false, value, place: placeFor(value) });
    },
    /** With an index past the last, it is a new source that starts from the value. */
    openSource(index = 0, start: Mapping = {}) {
      const value = Object.values(flow.sources)[index] ?? start;
      if (pending?.part !== "source" || pending.index !== index)
        open({ part: "source", index, isNew: index >= wiring.sources.length, value, place: "panel" });
    },
    nameSource: (name: string) => amend({ name, revised: true }),
    /** With an index past the last, it is a new target that starts from the value. */
    openTarget(index: number, start: Mapping = {}, after?: string) {
      const value = flow.targets[index] ?? start;
      if (pending?.part !== "targets" || pending.index !== index)
        open({ part: "targets", index, isNew: index >= flow.targets.length, value, after, place: "panel" });
    },
    revise: (value: Mapping) => amend({ value, revised: true }),
    /** Has Apply wait for a revision that the server is still wording. */
    awaitRevision(revision: Promise<unknown>) {
      revising.current = Promise.allSettled([revising.current, revision]);
    },
    /** Applies a step just ahead of the pending one, whose form stays open. */
    prepare(step: Mapping) {
      if (pending?.part !== "steps") return;
      const [after] = ownInputs ?? [];
      const value = { ...pending.value, input: undefined };
      const prepared = pending.isNew
        ? insertSteps(flow, { ...pending, after }, [step])
        : replaceSteps(flow, pending.index, [step, { ...flow.steps[pending.index], input: undefined }]);
      write(() => prepared);
      change(
        openedOn(prepared, { ...pending, value, index: pending.index + 1, after: undefined, branch: false }),
      );
    },
    /** Goes on with what is pending in another place, such as from the line in a form. */
    moveTo: (place: Pending["place"]) => amend({ place, revised: true }),
    apply,
    close,
    leaving,
    /** What waits for the user to say what becomes of an unfinished form. */
    interruption,
    endInterruption: () => setInterruption(null),
  };
}

export type Session = ReturnType<typeof useSession>;

export const SessionContext = createContext<Session | null>(null);

export function useEditor(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error("This belongs inside the editor.");
  return session;
}
