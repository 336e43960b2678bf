import { graphlib, layout } from "@dagrejs/dagre";
import type { Graph } from "./graph";

export const SIZE = { width: 188, height: 76 };
export const DATASET_HEIGHT = 32;
export const ROUTE_HEIGHT = 20;
const GAP = { across: 58, down: 48, stacked: 22 };
const ABOVE = DATASET_HEIGHT + GAP.stacked;
const PER_LINE = 4;

/** Each dataset stands above the step that reads it. */
function placeDatasets({ links }: Graph) {
  for (const { from, to } of links) {
    if (from.part === "dataset") from.position = { x: to.position.x, y: to.position.y - ABOVE };
  }
}

const stepsWithDataset = ({ links }: Graph) =>
  new Set(links.filter(({ from }) => from.part === "dataset").map(({ to }) => to));

/** Lays a flow of one line out like lines of text. */
export function inLines(graph: Graph) {
  const chain = graph.blocks.filter(({ part }) => part === "source" || part === "steps");
  const stations = [...chain.map((block) => [block]), graph.blocks.filter(({ part }) => part === "targets")];
  const tall = stepsWithDataset(graph);
  let y = 0;
  stations.forEach((station, number) => {
    const x = (number % PER_LINE) * (SIZE.width + GAP.across);
    if (x === 0 && number > 0) {
      for (const link of graph.links) {
        if (station.includes(link.to) && !link.aside) link.turn = y + SIZE.height + GAP.down / 2;
      }
      y += SIZE.height + GAP.down;
    }
    if (x === 0 && chain.slice(number, number + PER_LINE).some((block) => tall.has(block))) y += ABOVE;
    station.forEach((block, stacked) => {
      block.position = { x, y: y + stacked * (SIZE.height + GAP.stacked) };
    });
  });
  placeDatasets(graph);
}

/** Lays any other flow out from left to right. */
export function inColumns(graph: Graph) {
  const blocks = graph.blocks.filter(({ part }) => part !== "dataset");
  const tall = stepsWithDataset(graph);
  const placed = new graphlib.Graph();
  placed.setGraph({ rankdir: "LR", nodesep: GAP.stacked + 8, ranksep: GAP.across + 16 });
  for (const block of blocks) {
    placed.setNode(block.id, { width: SIZE.width, height: block.height + (tall.has(block) ? 2 * ABOVE : 0) });
  }
  const links = graph.links.filter(({ from, to }) => from.part !== "dataset" && from !== to);
  // A route's readers then stand in the order of its routes, and a join's other input above its own.
  const rank = ({ from, outlet, aside }: (typeof links)[number]) =>
    aside ? -1 : from.outlets.indexOf(outlet);
  for (const { from, to } of links.toSorted((one, other) => rank(one) - rank(other))) {
    placed.setEdge(from.id, to.id, {});
  }
  layout(placed);
  for (const block of blocks) {
    const { x, y } = placed.node(block.id);
    block.position = { x: x - SIZE.width / 2, y: y - block.height / 2 };
  }
  placeDatasets(graph);
}
