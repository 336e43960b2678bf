import type { XYPosition } from "@xyflow/react";
import type { Schemas } from "@/api/client";
import { type Flow, type Mapping, textOf } from "../editor/draft/flow";
import { nameOf, placeOf } from "../editor/draft/naming";
import { type Pending, valuesOf } from "../editor/pending";
import { detailOf, titleOfStep } from "../editor/steps/describe";
import { type Kind, kindOf } from "./kinds";

export const SIZE = { width: 188, height: 76 };
export const DATASET_HEIGHT = 32;
const GAP = { across: 58, down: 48, stacked: 22 };
const PER_LINE = 4;

/** One box on the canvas. */
export interface Block {
  id: string;
  part: "source" | "steps" | "dataset" | "targets";
  /** In the draft: -1 for the source, and for a dataset that of the step that reads it. */
  index: number;
  /** In the flow that is previewed, which has the pending step too. */
  shown: number;
  /** Not in the draft until its form is applied. */
  isNew: boolean;
  kind: Kind;
  value: Mapping;
  title: string;
  detail: string;
  position: XYPosition;
}

export interface Link {
  from: Block;
  to: Block;
  /** The height at which it runs back, if it leads to the next line. */
  turn?: number;
}

export interface Graph {
  /** In the order in which rows pass them. */
  blocks: Block[];
  links: Link[];
}

export const idOf = (part: Block["part"], index: number) => `${part}-${index}`;

/** What messages and menus call a block. */
export const labelOf = ({ part, index, title }: Block) =>
  ({
    source: `the source ${title}`,
    steps: `step ${index + 1}, ${title}`,
    dataset: `the dataset ${title}`,
    targets: `the target ${title}`,
  })[part];

type Unplaced = Omit<Block, "position">;

function blocksOf(flow: Flow, part: "steps" | "targets", pending: Pending | null, forms: Schemas["Form"][]) {
  const own = pending?.part === part ? pending : null;
  const values = own ? flow[part].toSpliced(own.index, own.isNew ? 0 : 1, ...valuesOf(own)) : flow[part];
  const added = values.length - flow[part].length;
  return values.map((value, shown): Unplaced => {
    const isNew = own !== null && shown >= own.index && shown < own.index + added;
    const index = own && shown > own.index ? Math.max(own.index, shown - added) : shown;
    const place = { id: isNew ? `new-${shown}` : idOf(part, index), part, index, shown, isNew, value };
    if (part === "targets") return { ...place, kind: "target", ...describeEnd(value) };
    const kind = kindOf(forms.find(({ op }) => op === value.op));
    return { ...place, kind, title: titleOfStep(value), detail: detailOf(value) };
  });
}

const describeEnd = (end: Mapping) => ({
  title: nameOf(end).replace(/^uploads\//, "") || "None yet",
  detail: [placeOf(end), end.connection && `on ${end.connection}`, end.when && `when ${end.when}`]
    .filter(Boolean)
    .join(" "),
});

/**
 * Lays a flow out like lines of text. Places follow from the order alone, so there is nothing to
 * store and nothing that could disagree with the YAML.
 */
export function graphOf(flow: Flow, pending: Pending | null, forms: Schemas["Form"][]): Graph {
  const value = pending?.part === "source" ? pending.value : flow.source;
  const source: Unplaced = {
    ...{ id: idOf("source", -1), part: "source", kind: "source", index: -1, shown: -1, isNew: false },
    ...{ value, ...describeEnd(value) },
  };
  const chain = [source, ...blocksOf(flow, "steps", pending, forms)];
  const stations = [...chain.map((block) => [block]), blocksOf(flow, "targets", pending, forms)];

  const graph: Graph = { blocks: [], links: [] };
  let previous: Block | undefined;
  let y = 0;
  stations.forEach((station, number) => {
    const x = (number % PER_LINE) * (SIZE.width + GAP.across);
    let turn: number | undefined;
    if (x === 0 && number > 0) {
      turn = y + SIZE.height + GAP.down / 2;
      y += SIZE.height + GAP.down;
    }
    if (x === 0 && chain.slice(number, number + PER_LINE).some(readsDataset)) {
      y += DATASET_HEIGHT + GAP.stacked;
    }
    const from = previous;
    station.forEach((unplaced, stacked) => {
      const to = { ...unplaced, position: { x, y: y + stacked * (SIZE.height + GAP.stacked) } };
      graph.blocks.push(to);
      if (from) graph.links.push({ from, to, turn });
      if (readsDataset(to)) {
        const dataset = datasetOf(to);
        graph.blocks.push(dataset);
        graph.links.push({ from: dataset, to });
      }
      previous = to;
    });
  });
  return graph;
}

const readsDataset = ({ part, kind, value }: Unplaced) =>
  part === "steps" && (kind === "reference" || value.op === "standardize") && Boolean(value.dataset);

const datasetOf = (step: Block): Block => ({
  ...step,
  id: `dataset-of-${step.id}`,
  part: "dataset",
  kind: "reference",
  title: textOf(step.value.dataset),
  detail: "",
  position: { x: step.position.x, y: step.position.y - DATASET_HEIGHT - GAP.stacked },
});

/** The block after which a step that is dropped at this point goes. */
export function blockBefore({ blocks }: Graph, point: XYPosition): Block | undefined {
  const chain = blocks.filter(({ part, isNew }) => part === "source" || (part === "steps" && !isNew));
  const distance = ({ position: { x, y } }: Block, across: number) =>
    // Being on the same line counts for more than being near.
    Math.abs(x + across - point.x) +
    8 * Math.max(0, Math.abs(y + SIZE.height / 2 - point.y) - SIZE.height / 2);
  const sides = chain.flatMap((block, at) => [
    { after: chain[at - 1] ?? block, distance: distance(block, 0) },
    { after: block, distance: distance(block, SIZE.width) },
  ]);
  return sides.toSorted((one, other) => one.distance - other.distance)[0]?.after;
}
