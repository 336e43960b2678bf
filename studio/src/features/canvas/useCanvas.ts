import { createContext, useContext, useMemo, useState } from "react";
import { sentence } from "@/ui";
import { type Mapping, moved } from "../editor/draft/flow";
import { type Remark, remarksAt, useForms, useSheet } from "../editor/queries";
import { useEditor } from "../editor/session";
import { useNewTarget } from "../editor/steps/useNewTarget";
import { startOf } from "../editor/steps/useStartStep";
import { connectionOf } from "./connections";
import { type Block, graphOf, idOf, labelOf } from "./graph";
import { takesDataset } from "./kinds";

/** What the palette offers. */
export type Offer = { op: string } | { dataset: string } | { end: "source" | "target" };

/** The draft as a graph, and all that can be done to it. Every change is an edit of the draft's text. */
export function useCanvasState() {
  const { flow, pending, view, edit, close, leaving, propose, openStep, openSource, openTarget, text } =
    useEditor();
  const forms = useForms().data?.steps;
  const addTarget = useNewTarget();
  const graph = useMemo(() => graphOf(flow, pending, forms ?? []), [flow, pending, forms]);
  const length = graph.blocks.filter(({ part }) => part === "steps").length;
  const whole = useMemo(() => ({ ...view, steps: length }), [view, length]);
  const checked = useSheet(whole);
  // The last answer stays while the next is asked for, and its steps may be others.
  const report = checked.data?.view.flow === whole.flow ? checked.data : undefined;

  const [selectedId, select] = useState<string | null>(null);
  const [refusal, setRefusal] = useState<{ reason: string; of: string } | null>(null);
  const [announcement, announce] = useState("");
  const [focused, setFocused] = useState<{ id: string } | null>(null);
  const selected =
    graph.blocks.find(({ isNew }) => isNew) ?? graph.blocks.find(({ id }) => id === selectedId);
  const refuse = (reason: string) => setRefusal({ reason: sentence(reason), of: text });
  const readsDataset = ({ part, value }: Block) =>
    part === "steps" && takesDataset(forms?.find(({ op }) => op === value.op));

  function focus(id: string) {
    select(id);
    setFocused({ id });
  }

  // A form takes the focus, which comes back to its block when it closes.
  const [hadForm, setHadForm] = useState(false);
  if (hadForm !== (pending !== null)) {
    setHadForm(!hadForm);
    if (hadForm && selected) setFocused({ id: selected.id });
  }

  function change(part: "steps" | "targets", next: (old: Mapping[]) => Mapping[], words: string) {
    leaving(() => {
      close();
      edit((old) => ({ ...old, [part]: next(old[part]) }));
      announce(sentence(words));
    });
  }

  const revise = (block: Block, keys: Mapping, words: string) =>
    change("steps", (old) => old.with(block.index, { ...old[block.index], ...keys }), words);

  function move(block: Block, to: number) {
    if (block.part !== "steps" || block.isNew || to === block.index || !flow.steps[to]) return;
    change("steps", (old) => moved(old, block.index, to), `${block.title} is now step ${to + 1}.`);
    focus(idOf("steps", to));
  }

  function connect(from: Block, to: Block) {
    const connection = connectionOf(from, to, flow.steps.length, readsDataset(to));
    setRefusal(null);
    switch (connection.does) {
      case "refuse":
        return refuse(connection.reason);
      case "move":
        return move(to, connection.to);
      case "read":
        return revise(to, { dataset: connection.dataset }, `${to.title} reads ${connection.dataset}.`);
      case "nothing":
        return announce("They are connected already.");
    }
  }

  /** Opens the form of a new block. A step goes after the given one, and a dataset may land on one. */
  function add(offer: Offer, after = selected, onto?: Block) {
    setRefusal(null);
    if ("end" in offer) return offer.end === "source" ? openSource() : addTarget();
    if ("dataset" in offer && onto && !onto.isNew && readsDataset(onto))
      return revise(onto, offer, `${onto.title} reads ${offer.dataset}.`);
    const index = !after || after.part === "targets" ? flow.steps.length : after.index + Number(!after.isNew);
    const step = "dataset" in offer ? { op: "join", ...offer } : startOf(offer.op, forms);
    propose(step, step.op === "standardize" ? "dialog" : undefined, index);
    select(idOf("steps", index));
  }

  function configure({ part, index, isNew }: Block) {
    if (isNew) return;
    if (part === "source") openSource();
    else if (part === "targets") openTarget(index);
    else openStep(index);
  }

  function remove(block: Block) {
    const { part, index, isNew } = block;
    if (isNew) return close();
    if (part === "source") return refuse("a flow needs its source. Configure it to read something else.");
    if (part === "dataset") return refuse("its step needs a dataset. Configure that step, or delete it.");
    change(part, (old) => old.toSpliced(index, 1), `${labelOf(block)} is deleted.`);
    const before = (part === "steps" ? index : flow.steps.length) - 1;
    focus(idOf(before < 0 ? "source" : "steps", before));
  }

  function toggle(block: Block) {
    const disabled = block.value.disabled === true ? undefined : true;
    revise(block, { disabled }, `${block.title} is ${disabled ? "disabled" : "enabled"}.`);
  }

  const about = (remarks: Remark[] | undefined, { part, shown }: Block) =>
    part === "source" ? remarksAt(remarks, part) : remarksAt(remarks, part, shown);

  return {
    graph,
    /** The whole flow, whichever step the other views are at. */
    whole,
    checked,
    report,
    problemsOf: (block: Block) => about(report?.problems, block),
    notesOf: (block: Block) => about(report?.notes, block),
    countsOf: ({ part, shown }: Block) =>
      part === "source" || part === "steps" ? report?.steps[shown + 1]?.counts : undefined,
    selected,
    select,
    /** The block that should take the keyboard's focus, anew for each request. */
    focused,
    focus,
    refusal: refusal?.of === text ? refusal.reason : null,
    dismiss: () => setRefusal(null),
    announcement,
    add,
    configure,
    connect,
    move,
    remove,
    toggle,
  };
}

type Canvas = ReturnType<typeof useCanvasState>;

export const CanvasContext = createContext<Canvas | null>(null);

export function useCanvas(): Canvas {
  const canvas = useContext(CanvasContext);
  if (!canvas) throw new Error("This belongs inside the canvas.");
  return canvas;
}
