import { extent, max, range, rollup, sum } from "d3-array";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import { Waypoints } from "lucide-react";
import { formatCount, plural } from "@/ui/format";
import { at, type Column } from "../data";
import { shortened } from "../draw";
import type { ChartKind } from "../kind";
import { labelOf } from "../statistics/groups";
import { frameOf, measureOf, COUNT_OR_VALUE } from "./parts";

interface Node {
  name: string;
  side: number;
  weight: number;
  x?: number;
  y?: number;
}

export const network: ChartKind = {
  type: "relationship",
  label: "Relationship graph",
  icon: Waypoints,
  roles: [
    { key: "from", label: "From", use: "few" },
    { key: "to", label: "To", use: "category" },
    { ...COUNT_OR_VALUE, label: "Sum of" },
  ],
  settings: [{ key: "most", label: "Most links", range: [5, 100, 400] }],
  draw(input) {
    const { look } = input;
    const ends: Column[] = [input.one("from"), input.one("to")];
    const [from, to] = ends as [Column, Column];
    const measure = measureOf(input.maybe("value"), "sum");
    const rows = range(input.data.size).filter((row) => ends.every(({ texts }) => texts[row] != null));
    if (rows.length < input.data.size)
      input.note(`Without ${plural(input.data.size - rows.length, "row")} with a missing end.`);
    const all = [
      ...rollup(
        rows,
        (own) => measure.of(own) ?? 0,
        (row) => labelOf(from.texts[row]),
        (row) => labelOf(to.texts[row]),
      ),
    ]
      .flatMap(([source, targets]) => [...targets].map(([target, weight]) => ({ source, target, weight })))
      .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
    const links = all.slice(0, input.amount("most"));
    if (links.length < all.length)
      input.note(`The strongest ${links.length} of ${formatCount(all.length)} links.`);

    // A value that is in both columns is one node.
    const sources = new Set(links.map(({ source }) => source));
    const nodes: Node[] = [...new Set([...sources, ...links.map(({ target }) => target)])].map((name) => ({
      name,
      side: sources.has(name) ? 0 : 1,
      weight: sum(all, ({ source, target, weight }) => (source === name || target === name ? weight : 0)),
    }));
    const indexes = new Map(nodes.map(({ name }, index) => [name, index]));
    const joined = () =>
      links.map(({ source, target }) => ({
        source: indexes.get(source) ?? 0,
        target: indexes.get(target) ?? 0,
      }));
    const heaviest = max(nodes, ({ weight }) => Math.abs(weight)) || 1;
    const diameter = ({ weight }: Node) => 8 + 36 * Math.sqrt(Math.abs(weight) / heaviest);
    forceSimulation(nodes)
      .force("links", forceLink(joined()).distance(90))
      .force("apart", forceManyBody().strength(-320))
      .force(
        "room",
        forceCollide<Node>((node) => diameter(node) / 2 + 10),
      )
      .force("x", forceX())
      .force("y", forceY())
      .stop()
      .tick(300);

    const frame = frameOf(input.size, true);
    const [[left = 0, right = 0], [top = 0, bottom = 0]] = [
      extent(nodes, ({ x }) => x),
      extent(nodes, ({ y }) => y),
    ];
    const scale = Math.min(
      (frame.width - 120) / (right - left || 1),
      (frame.height - 60) / (bottom - top || 1),
    );
    const [width, height] = [(right - left || 1) * scale, (bottom - top || 1) * scale];
    const sides = [...new Set([from.name, to.name])];
    return {
      title: `${measure.name} from ${from.name} to ${to.name}`,
      legend: sides,
      fixedLegend: true,
      figures: {
        header: [from.name, to.name, measure.name],
        rows: links.map(({ source, target, weight }) => [source, target, weight]),
      },
      option: {
        series: {
          type: "graph",
          layout: "none",
          left: frame.left + (frame.width - width) / 2,
          top: frame.top + (frame.height - height) / 2,
          width,
          height,
          roam: true,
          categories: sides.map((name, side) => ({ name, itemStyle: { color: look.color(side) } })),
          label: {
            show: true,
            position: "right",
            color: look.text,
            fontSize: 11,
            textBorderColor: look.surface,
            textBorderWidth: 3,
            formatter: ({ name }: Node) => shortened(name, 18),
          },
          labelLayout: { hideOverlap: true },
          itemStyle: { borderColor: look.surface, borderWidth: 1.5 },
          emphasis: { focus: "adjacency" },
          data: nodes.map((node, index) => ({
            id: `node ${index}`,
            name: node.name,
            x: node.x,
            y: node.y,
            category: node.side,
            symbolSize: diameter(node),
            tip: [
              [at(ends, node.side).name, node.name],
              [measure.name, node.weight],
            ],
          })),
          links: joined().map((link, row) => ({
            ...link,
            row,
            lineStyle: {
              color: look.muted,
              opacity: 0.35,
              curveness: 0.08,
              width: 0.8 + 7 * Math.abs(at(links, row).weight / (at(links, 0).weight || 1)),
            },
          })),
        },
      },
    };
  },
};
