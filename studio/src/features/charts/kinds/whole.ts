import { range, sum } from "d3-array";
import { hierarchy, pack } from "d3-hierarchy";
import { ChartPie, CircleDot, LayoutDashboard, ListTree, Sun } from "lucide-react";
import { formatShare, plural } from "@/ui/format";
import type { Column } from "../data";
import { shortened } from "../draw";
import type { Cell, ChartKind, Input, Role } from "../kind";
import { FONT } from "../look";
import { groupsOf } from "../statistics/groups";
import { formatCell } from "../tooltip";
import {
  by,
  CATEGORY,
  colored,
  COUNT_OR_VALUE,
  frameOf,
  inkOn,
  marginsOf,
  measureOf,
  mix,
  most,
  type Shape,
  shapes,
} from "./parts";

interface Part {
  name: string;
  value: number;
  color: string;
  row?: number;
  children?: Part[];
}

const LEVELS: Role = { key: "levels", label: "Levels", use: "few", count: [1, 2, 4] };
const SIZE: Role = { ...COUNT_OR_VALUE, label: "Sum of" };
const MOST_PARTS = 1500;

/** The rows, split by each column in turn. A part is the sum of those in it. */
function partsOf(input: Input, levels: Column[]) {
  const { look } = input;
  const measure = measureOf(input.maybe("value"), "sum");
  const limit = Math.min(input.amount("most"), Math.floor(MOST_PARTS ** (1 / levels.length)));
  let negative = 0;
  function split(rows: number[], depth: number, inherited?: string): Part[] {
    const level = levels[depth] as Column;
    const groups = groupsOf(level, limit, rows).filter((group) => group.rows.length > 0);
    return colored(groups, look).flatMap(({ label, rows: own, color: ownColor }, index) => {
      const color = inherited ? mix(inherited, look.surface, 0.12 + (0.4 * index) / groups.length) : ownColor;
      const children = depth + 1 < levels.length ? split(own, depth + 1, color) : undefined;
      const value = children ? sum(children, (child) => child.value) : (measure.of(own) ?? 0);
      if (value < 0) negative++;
      return value > 0 ? [{ name: label, value, color, children }] : [];
    });
  }
  const parts = split(range(input.data.size), 0);
  if (negative > 0) input.note(`Without ${plural(negative, "group")} whose sum is below zero.`);
  const total = sum(parts, ({ value }) => value);
  const rows: Cell[][] = [];
  function list(part: Part, above: string[]) {
    const path = [...above, part.name];
    part.row =
      rows.push([
        ...levels.map((_, depth) => path[depth] ?? null),
        part.value,
        formatShare(part.value, total),
      ]) - 1;
    part.children?.forEach((child) => list(child, path));
  }
  parts.forEach((part) => list(part, []));
  return {
    parts,
    total,
    title: measure.name + by(...levels),
    figures: { header: [...levels.map(({ name }) => name), measure.name, "Share"], rows },
  };
}

const painted = ({ color, children, ...part }: Part): object => ({
  ...part,
  itemStyle: { color },
  label: { color: inkOn(color) },
  children: children?.map(painted),
});

const nameOf = ({ name }: { name: string }) => shortened(name, 18);

function discOf(input: Input) {
  const { left, top, width, height } = frameOf(input.size);
  return { center: [left + width / 2, top + height / 2], radius: Math.min(width, height) / 2 };
}

export const pie: ChartKind = {
  type: "pie",
  label: "Pie",
  icon: ChartPie,
  roles: [CATEGORY, SIZE],
  settings: [{ key: "shape", label: "Shape", options: ["ring", "disc"] }, most(9, 30)],
  draw(input) {
    const { look } = input;
    const { parts, total, ...rest } = partsOf(input, [input.one("category")]);
    const { center, radius } = discOf(input);
    return {
      ...rest,
      option: {
        series: {
          type: "pie",
          center,
          radius: [input.choice("shape") === "ring" ? radius * 0.42 : 0, radius * 0.72],
          itemStyle: { borderColor: look.surface, borderWidth: 2, borderRadius: 3 },
          label: {
            color: look.text,
            formatter: (part: Part) => `${nameOf(part)}  ${formatShare(part.value, total)}`,
          },
          data: parts.map(({ color, ...part }) => ({ ...part, itemStyle: { color } })),
        },
      },
    };
  },
};

export const treemap: ChartKind = {
  type: "treemap",
  label: "Treemap",
  icon: LayoutDashboard,
  roles: [LEVELS, SIZE],
  settings: [most(12, 60)],
  draw(input) {
    const { look } = input;
    const { parts, total, ...rest } = partsOf(input, input.many("levels"));
    const { left, top, width, height } = frameOf(input.size);
    const upperLabel = { show: true, height: 22, color: look.text, fontWeight: 600, formatter: nameOf };
    return {
      ...rest,
      option: {
        series: {
          type: "treemap",
          left,
          top,
          width,
          height,
          roam: false,
          nodeClick: false,
          breadcrumb: { show: false },
          visibleMin: 0,
          label: {
            lineHeight: 16,
            // A number that is cut short would read as another.
            formatter: (part: Part) =>
              part.value < total / 400
                ? ""
                : part.value < total / 80
                  ? nameOf(part)
                  : `${nameOf(part)}\n${formatCell(part.value)}`,
          },
          itemStyle: { borderColor: look.surface, gapWidth: 2, borderRadius: 3 },
          levels: [
            { itemStyle: { gapWidth: input.many("levels").length > 1 ? 8 : 2 } },
            ...input
              .many("levels")
              .slice(1)
              .map(() => ({ upperLabel })),
          ],
          data: parts.map(painted),
        },
      },
    };
  },
};

export const sunburst: ChartKind = {
  type: "sunburst",
  label: "Sunburst",
  icon: Sun,
  roles: [LEVELS, SIZE],
  settings: [most(12, 60)],
  draw(input) {
    const { parts, total, ...rest } = partsOf(input, input.many("levels"));
    const { center, radius } = discOf(input);
    const ring = (radius * 0.8) / input.many("levels").length;
    return {
      ...rest,
      option: {
        series: {
          type: "sunburst",
          center,
          radius: [radius * 0.2, radius],
          nodeClick: false,
          itemStyle: { borderColor: input.look.surface, borderWidth: 1.5 },
          label: {
            minAngle: 3.5,
            fontSize: 11,
            formatter: ({ name }: Part) => shortened(name, Math.floor(ring / 7)),
          },
          data: parts.map(painted),
        },
      },
    };
  },
};

export const circlePacking: ChartKind = {
  type: "circle_packing",
  label: "Circle packing",
  icon: CircleDot,
  roles: [LEVELS, SIZE],
  settings: [most(12, 60)],
  draw(input) {
    const { look } = input;
    const { parts, total, ...rest } = partsOf(input, input.many("levels"));
    const { left, top, width, height } = frameOf(input.size);
    const root = hierarchy<Part>({ name: "", value: 0, color: "", children: parts })
      .sum((part) => (part.children ? 0 : part.value))
      .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const circles = pack<Part>()
      .size([width, height])
      .padding(({ depth, height: below }) => (depth === 0 && below > 1 ? 16 : 4))(root)
      .descendants()
      .slice(1);
    const discs = circles.map(({ x, y, r, data, children }): Shape => ({
      row: data.row,
      element: {
        type: "circle",
        shape: { cx: left + x, cy: top + y, r },
        style: children
          ? { fill: mix(look.surface, data.color, 0.1), stroke: data.color }
          : { fill: data.color },
      },
    }));
    const labels = circles
      .filter(({ r }) => r > 12)
      .map(({ x, y, r, data, children }): Shape => ({
        element: {
          type: "text",
          silent: true,
          z2: 10,
          style: {
            x: left + x,
            y: top + y - (children ? r : 0),
            text: shortened(data.name, Math.floor(r / 3.6)),
            font: `${children ? 600 : 400} 11px ${FONT}`,
            align: "center",
            verticalAlign: "middle",
            ...(children
              ? { fill: look.text, backgroundColor: look.surface, padding: [2, 5], borderRadius: 4 }
              : { fill: inkOn(data.color) }),
          },
        },
      }));
    return { ...rest, option: { series: shapes([...discs, ...labels]) } };
  },
};

export const tree: ChartKind = {
  type: "tree",
  label: "Tree",
  icon: ListTree,
  roles: [LEVELS, SIZE],
  settings: [most(8, 60)],
  draw(input) {
    const { look } = input;
    const { parts, total, ...rest } = partsOf(input, input.many("levels"));
    const branch = ({ color, children, ...part }: Part): object => ({
      ...part,
      symbolSize: 6 + 22 * Math.sqrt(part.value / total),
      itemStyle: { color, borderWidth: 0 },
      children: children?.map(branch),
    });
    const label = {
      color: look.text,
      fontSize: 11,
      textBorderColor: look.surface,
      textBorderWidth: 3,
      formatter: (part: Part) => `${nameOf(part)}  ${formatCell(part.value)}`,
    };
    return {
      ...rest,
      option: {
        series: {
          type: "tree",
          ...marginsOf(input.size),
          left: 110,
          right: 180,
          symbol: "circle",
          initialTreeDepth: 2,
          lineStyle: { color: look.rule, width: 1.2 },
          label: { ...label, position: "left" },
          leaves: { label: { ...label, position: "right" } },
          labelLayout: { hideOverlap: true },
          data: [branch({ name: "All", value: total, color: look.muted, children: parts })],
        },
      },
    };
  },
};
