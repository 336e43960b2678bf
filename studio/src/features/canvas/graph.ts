import type { XYPosition } from "@xyflow/react";
import type { Schemas } from "@/api/client";
import { type Flow, type Mapping, textOf } from "../editor/draft/flow";
import { nameOf, placeOf } from "../editor/draft/naming";
import { isLine, nodeOf, outletsOf, routesOf, type Wired, wiringOf } from "../editor/draft/wiring";
import { applied, type Pending, valuesOf } from "../editor/pending";
import { detailOf, titleOfStep } from "../editor/steps/describe";
import { type Kind, kindOf } from "./kinds";
import { DATASET_HEIGHT, inColumns, inLines, ROUTE_HEIGHT, SIZE } from "./layout";

/** One box on the canvas. */
export interface Block {
  id: string;
  part: "source" | "steps" | "dataset" | "targets";
  /** In the draft. For a dataset, that of the step that reads it. */
  index: number;
  /** In the flow that is previewed, which has what is pending too. */
  shown: number;
  /** Not in the draft until its form is applied. */
  isNew: boolean;
  /** What the flow calls it. */
  name: string;
  /** The names under which others read its rows: one, or one for each route. */
  outlets: string[];
  kind: Kind;
  value: Mapping;
  title: string;
  detail: string;
  height: number;
  position: XYPosition;
}

export interface Link {
  from: Block;
  outlet: string;
  to: Block;
  /** Whether the step matches its rows with these, rather than taking them as its own. */
  aside: boolean;
  /** The height at which it runs back, if it leads to the next line. */
  turn?: number;
}

export interface Graph {
  /** Sources, steps and targets, each in the order of the flow's text. */
  blocks: Block[];
  links: Link[];
  isLine: boolean;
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

/** The route's own name, if the outlet is one. */
export const routeOf = ({ name }: Block, outlet: string) => outlet.slice(name.length + 1);

const describeEnd = (end: Mapping) => ({
  title: nameOf(end).replace(/^uploads\//, "") || "None yet",
  detail: [placeOf(end), end.connection && `on ${end.connection}`, end.when && `when ${end.when}`]
    .filter(Boolean)
    .join(" "),
});

/** Places follow from the flow alone, so there is nothing to store or to disagree with the YAML. */
export function graphOf(draft: Flow, pending: Pending | null, forms: Schemas["Form"][]): Graph {
  const flow = applied(draft, pending);
  const wiring = wiringOf(flow);

  function blockOf(part: Pending["part"], { id, value }: Pick<Wired, "id" | "value">, shown: number): Block {
    const own = pending?.part === part ? pending : null;
    const added = own ? valuesOf(own).length - Number(!own.isNew) : 0;
    const isNew = own !== null && shown >= own.index && shown < own.index + added;
    const index = own && shown > own.index ? Math.max(own.index, shown - added) : shown;
    const routes = routesOf(value).length;
    const look =
      part === "steps"
        ? {
            kind: kindOf(forms.find(({ op }) => op === value.op)),
            title: titleOfStep(value),
            detail: detailOf(value),
          }
        : { kind: part === "source" ? part : ("target" as const), ...describeEnd(value) };
    return {
      ...{ id: isNew ? `new-${shown}` : idOf(part, index), part, index, shown, isNew, value, ...look },
      ...{ name: id, outlets: part === "targets" ? [] : outletsOf({ id, value }) },
      ...{ height: SIZE.height + routes * ROUTE_HEIGHT, position: { x: 0, y: 0 } },
    };
  }

  const sources = Object.entries(flow.sources).map(([id, value], shown) =>
    blockOf("source", { id, value }, shown),
  );
  const steps = wiring.steps.map((step, shown) => blockOf("steps", step, shown));
  const targets = wiring.targets.map((target, shown) => blockOf("targets", target, shown));
  const graph: Graph = { blocks: [...sources], links: [], isLine: isLine(wiring) };
  const wired = [...wiring.steps, ...wiring.targets];
  [...steps, ...targets].forEach((to, at) => {
    function link(outlet: string, aside: boolean) {
      const from = [...sources, ...steps].find(({ name }) => name === nodeOf(wiring, outlet));
      if (from) graph.links.push({ from, outlet, to, aside });
    }
    const { inputs = [], joined } = wired[at] ?? {};
    graph.blocks.push(to);
    inputs.forEach((outlet) => link(outlet, false));
    if (joined !== undefined) link(joined, true);
    if (readsDataset(to)) {
      const from = datasetOf(to);
      graph.blocks.push(from);
      graph.links.push({ from, outlet: from.name, to, aside: true });
    }
  });
  (graph.isLine ? inLines : inColumns)(graph);
  return graph;
}

const readsDataset = ({ part, kind, value }: Block) =>
  part === "steps" && (kind === "reference" || value.op === "standardize") && Boolean(value.dataset);

function datasetOf(step: Block): Block {
  const id = `dataset-of-${step.id}`;
  const look = {
    kind: "reference",
    title: textOf(step.value.dataset),
    detail: "",
    height: DATASET_HEIGHT,
  } as const;
  return { ...step, ...look, id, part: "dataset", name: id, outlets: [id] };
}

/** The block after which a step that is dropped at this point goes. */
export function blockBefore({ blocks, links }: Graph, point: XYPosition): Block | undefined {
  const chain = blocks.filter(({ part, isNew }) => (part === "source" || part === "steps") && !isNew);
  const distance = ({ position: { x, y }, height }: Block, across: number) =>
    // Being on the same line counts for more than being near.
    Math.abs(x + across - point.x) + 8 * Math.max(0, Math.abs(y + height / 2 - point.y) - height / 2);
  const sides = chain.flatMap((block) => [
    {
      after: links.find(({ from, to, aside }) => to === block && !aside && !from.isNew)?.from ?? block,
      distance: distance(block, 0),
    },
    { after: block, distance: distance(block, SIZE.width) },
  ]);
  return sides.toSorted((one, other) => one.distance - other.distance)[0]?.after;
}
