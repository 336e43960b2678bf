import { createContext, useContext, useMemo, useState } from "react";
import { sentence } from "@/ui";
import type { Flow, Mapping } from "../editor/draft/flow";
import * as edits from "../editor/draft/graphEdits";
import { readsTopics } from "../editor/draft/naming";
import { outletAfter } from "../editor/draft/wiring";
import { useForms } from "../editor/queries";
import { useEditor } from "../editor/session";
import { useNewTarget } from "../editor/steps/useNewTarget";
import { startOf } from "../editor/steps/useStartStep";
import { connectionOf, wiredOf } from "./connections";
import { type Block, graphOf, idOf, labelOf, type Link } from "./graph";
import { takesDataset } from "./kinds";
import { useCounts } from "./useCounts";

/** What the palette offers. */
export type Offer = { op: string } | { dataset: string } | { end: "source" | "target" };

/** The draft as a graph, and all that can be done to it. Every change is an edit of the draft's text. */
export function useCanvasState() {
  const { flow, wiring, pending, edit, close, leaving, propose, openStep, openSource, openTarget, text } =
    useEditor();
  const forms = useForms().data?.steps;
  const addTarget = useNewTarget();
  const graph = useMemo(() => graphOf(flow, pending, forms ?? []), [flow, pending, forms]);
  const counts = useCounts(graph);

  const [selectedId, select] = useState<string | null>(null);
  /** Either lasts until the flow changes. */
  const [notice, setNotice] = useState<{ refusal?: string; branching?: string; of: string } | null>(null);
  const { refusal, branching } = notice?.of === text ? notice : {};
  const [announcement, announce] = useState("");
  const [focused, setFocused] = useState<{ id: string } | null>(null);
  const selected =
    graph.blocks.find(({ isNew }) => isNew) ?? graph.blocks.find(({ id }) => id === selectedId);
  const refuse = (reason: string) => setNotice({ refusal: sentence(reason), of: text });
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

  function change(next: (old: Flow) => Flow, words: string) {
    leaving(() => {
      close();
      edit(next);
      announce(sentence(words));
    });
  }

  const revise = ({ index }: Block, keys: Mapping, words: string) =>
    change((old) => edits.replaceSteps(old, index, [{ ...old.steps[index], ...keys }]), words);

  function move(block: Block, to: number) {
    if (block.part !== "steps" || block.isNew || to === block.index || !flow.steps[to]) return;
    if (!edits.canMove(flow, block.index))
      return refuse("a route stays in place. Move the steps around it, or connect it to another block.");
    change((old) => edits.moveStep(old, block.index, to), `${block.title} is now step ${to + 1}.`);
    focus(idOf("steps", to));
  }

  /** The step before or after it, if there is just one. */
  function neighbourOf(block: Block, by: number) {
    const links = graph.links.filter(({ from, to, aside }) => !aside && (by < 0 ? to : from) === block);
    const [only, another] = links.map(({ from, to }) => (by < 0 ? from : to));
    return only?.part === "steps" && !another ? only : undefined;
  }

  function moveAfter(block: Block, after: Block) {
    const next = graph.links.find(
      ({ from, to, aside }) => from === after && !aside && to.part === "steps",
    )?.to;
    if (after === block || next === block) return;
    const isLater = after.part === "steps" && after.index > block.index;
    if (isLater) move(block, after.index);
    else if (next) move(block, next.index);
  }

  function connect(from: Block, to: Block, outlet = outletAfter(wiring, from.name)) {
    const connection = connectionOf(wiring, from, outlet, to, readsDataset(to));
    setNotice(null);
    switch (connection.does) {
      case "refuse":
        return refuse(connection.reason);
      case "wire":
        return change((old) => edits.connect(old, to.name, connection.change), connection.words);
      case "read":
        return revise(
          to,
          { dataset: connection.dataset, with: undefined },
          `${to.title} reads ${connection.dataset}.`,
        );
      case "nothing":
        return announce("They are connected already.");
    }
  }

  function disconnect({ outlet, to }: Link) {
    const inputs = wiredOf(wiring, to)?.inputs.filter((input) => input !== outlet);
    change((old) => edits.connect(old, to.name, { inputs }), `${labelOf(to)}, no longer reads ${outlet}`);
  }

  /** The next block from the palette starts a branch here. */
  function branch(from: Block, outlet = outletAfter(wiring, from.name)) {
    if (from.isNew || from.part === "dataset") return;
    select(from.id);
    setNotice({ branching: outlet, of: text });
  }

  /** Opens the form of a new block. A step goes after the given one, and a dataset may land on one. */
  function add(offer: Offer, after = selected, onto?: Block) {
    setNotice(null);
    if ("dataset" in offer && onto && !onto.isNew && readsDataset(onto))
      return revise(onto, offer, `${onto.title} reads ${offer.dataset}.`);
    const spot = branching === undefined ? spotAfter(after) : edits.spotAfter(flow, branching, true);
    if ("end" in offer) {
      const index = offer.end === "source" ? wiring.sources.length : flow.targets.length;
      select(idOf(offer.end === "source" ? "source" : "targets", index));
      return offer.end === "source"
        ? openSource(index, readsTopics(flow) ? { topic: "" } : { file: "" })
        : addTarget(graph.isLine && branching === undefined ? undefined : spot.after);
    }
    const step = "dataset" in offer ? { op: "join", ...offer } : startOf(offer.op, forms);
    propose(step, step.op === "standardize" ? "dialog" : undefined, spot);
    select(idOf("steps", spot.index));
  }

  /** After a block, or ahead of one that ends a branch or is not in the flow yet. */
  function spotAfter(block: Block | undefined): edits.Spot {
    const own = block?.part === "dataset" ? wiring.steps[block.index]?.id : block?.name;
    const input = graph.links.find(({ to, aside }) => to === block && !aside)?.outlet;
    const outlet = block?.isNew || block?.part === "targets" ? input : own && outletAfter(wiring, own);
    return outlet ? edits.spotAfter(flow, outlet) : { index: flow.steps.length };
  }

  function configure({ part, index, isNew }: Block) {
    if (isNew) return;
    if (part === "source") openSource(index);
    else if (part === "targets") openTarget(index);
    else openStep(index);
  }

  function remove(block: Block) {
    const { part, index, isNew, name } = block;
    if (isNew) return close();
    if (part === "source" && wiring.sources.length === 1)
      return refuse("a flow needs its source. Configure it to read something else.");
    if (part === "dataset") return refuse("its step needs a dataset. Configure that step, or delete it.");
    const without = {
      source: (old: Flow) => edits.removeSource(old, name),
      steps: (old: Flow) => edits.removeStep(old, index),
      targets: (old: Flow) => ({ ...old, targets: old.targets.toSpliced(index, 1) }),
    };
    change(without[part], `${labelOf(block)} is deleted.`);
    const before = graph.links.find(({ to, aside }) => to === block && !aside)?.from;
    focus(
      before && (part !== "steps" || before.part !== "steps" || before.index < index)
        ? before.id
        : idOf("source", 0),
    );
  }

  function toggle(block: Block) {
    const disabled = block.value.disabled === true ? undefined : true;
    revise(block, { disabled }, `${block.title} is ${disabled ? "disabled" : "enabled"}.`);
  }

  return {
    graph,
    ...counts,
    selected,
    select,
    /** The block that should take the keyboard's focus, anew for each request. */
    focused,
    focus,
    refusal,
    /** The outlet from which the next block branches off. */
    branching,
    dismiss: () => setNotice(null),
    announcement,
    add,
    configure,
    connect,
    disconnect,
    branch,
    neighbourOf,
    moveAfter,
    shift: (block: Block, by: number) => move(block, neighbourOf(block, by)?.index ?? block.index),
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
