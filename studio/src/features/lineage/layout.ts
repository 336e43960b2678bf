import { graphlib, layout } from "@dagrejs/dagre";
import type { Schemas } from "@/api/client";

type Lineage = Schemas["Lineage"];

export const BOX = { width: 200, height: 48 };

interface Point {
  x: number;
  y: number;
}

/** Places for the things, from left to right, and a curve for each link. */
export function arrange({ things, links }: Lineage) {
  const graph = new graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 20, ranksep: 56, marginx: 24, marginy: 24 });
  things.forEach(({ id }) => graph.setNode(id, { ...BOX }));
  links.forEach(({ from, to }, index) => graph.setEdge(from, to, {}, String(index)));
  layout(graph);
  const side = (id: string, sign: number): Point => ({
    x: graph.node(id).x + (sign * BOX.width) / 2,
    y: graph.node(id).y,
  });
  return {
    size: { width: graph.graph().width, height: graph.graph().height },
    boxes: things.map((thing) => {
      const { x, y } = side(thing.id, -1);
      return { thing, left: x, top: y - BOX.height / 2 };
    }),
    curves: links.map((link, index) => {
      const bends: Point[] = graph.edge(link.from, link.to, String(index)).points.slice(2, -2);
      return { link, path: curve([side(link.from, 1), ...bends, side(link.to, -1)]) };
    }),
  };
}

const curve = (points: Point[]) =>
  points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(" ");

/** A thing, all that feeds it, and all that it feeds. */
export function relatives(id: string, links: Lineage["links"]): Set<string> {
  const reach = (near: "from" | "to", far: "from" | "to") => {
    const found = new Set([id]);
    for (const each of found) links.forEach((link) => link[near] === each && found.add(link[far]));
    return found;
  };
  return new Set([...reach("from", "to"), ...reach("to", "from")]);
}
