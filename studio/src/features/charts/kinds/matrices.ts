import { extent, max } from "d3-array";
import { GitFork, Grid2x2Check, LayoutGrid } from "lucide-react";
import { at, type Column, numberAt, numbersOf } from "../data";
import { shortened } from "../draw";
import { type ChartKind, type Drawing, type Input, type Option, type Size, Unfit } from "../kind";
import type { Look } from "../look";
import { cluster, type Linkage, squaredDistance } from "../statistics/clustering";
import { binsOf, groupsOf } from "../statistics/groups";
import { boundsOf, correlation, mean, pointsOf } from "../statistics/summaries";
import { cellsOf } from "./compare";
import { columnsOf } from "./distribution";
import {
  axis,
  by,
  CATEGORY,
  categoryAxis,
  COLOR,
  drawnRows,
  frameOf,
  gridOf,
  labelsOf,
  measures,
  mix,
  namesOf,
  NO_EXTREMES,
  type Placing,
} from "./parts";
import { dots, plotted } from "./relation";

/** Null where a pair has no coefficient. */
export type Coefficients = (number | null)[][];

export function coefficientsOf(columns: Column[]): Coefficients {
  const lower = columns.map((one, i) =>
    columns.slice(0, i + 1).map((other) => correlation(one.numbers, other.numbers)),
  );
  return columns.map((_, i) => columns.map((_other, j) => at(at(lower, Math.max(i, j)), Math.min(i, j))));
}

export function drawCorrelations(names: string[], matrix: Coefficients, look: Look, size: Size): Drawing {
  const cells = matrix.flatMap((line, i) =>
    line.flatMap((value, j) => (value === null ? [] : [[i, j, value] as [number, number, number]])),
  );
  const roomy = (size.width - 130) / names.length > 34 && (size.height - 150) / names.length > 15;
  return {
    title: "Correlation matrix (Pearson)",
    figures: {
      header: ["Column", "With", "Pearson's r"],
      rows: cells.map(([i, j, value]) => [at(names, i), at(names, j), value]),
    },
    option: {
      grid: gridOf(size, true),
      xAxis: categoryAxis(look, undefined, names, size.width),
      yAxis: axis(look, "category", undefined, { data: names, inverse: true }),
      ...cellsOf(
        look,
        cells,
        [look.color(1), look.faint, look.color(0)],
        [-1, 1],
        roomy ? (value) => value.toFixed(2).replace("-0.00", "0.00") : undefined,
      ),
    },
  };
}

export const correlationMatrix: ChartKind = {
  type: "correlation_matrix",
  label: "Correlation matrix",
  icon: Grid2x2Check,
  roles: [measures(2, 8, 30)],
  draw: ({ many, look, size }) =>
    drawCorrelations(namesOf(many("columns")), coefficientsOf(many("columns")), look, size),
};

function drawTree(
  names: string[],
  distances: number[][],
  linkage: Linkage,
  measure: string,
  look: Look,
  size: Size,
) {
  const { leaves, merges } = cluster(distances, linkage);
  return {
    figures: {
      header: ["Joins", "With", measure],
      rows: merges.map(({ parts, height }) => [
        ...parts.map((part) => part.leaves.map((leaf) => names[leaf]).join(", ")),
        height,
      ]),
    },
    option: {
      grid: gridOf(size),
      xAxis: axis(look, "value", measure, { min: 0 }),
      yAxis: axis(look, "category", undefined, {
        data: leaves.map((leaf) => names[leaf]),
        inverse: true,
        axisLabel: { color: look.text },
      }),
      series: {
        type: "custom",
        encode: { x: 0, y: 1 },
        data: merges.map(({ height, position }, row) => ({ value: [height, Math.round(position)], row })),
        renderItem({ dataIndex }: { dataIndex: number }, { coord }: Placing) {
          // An axis of categories has no places between them.
          const [top, next] = [coord([0, 0])[1], coord([0, 1])[1]];
          const place = (height: number, position: number) => [
            coord([height, 0])[0],
            top + position * (next - top),
          ];
          const { parts, height } = at(merges, dataIndex);
          const [first, second] = [at(parts, 0), at(parts, 1)];
          const points = [
            place(first.height, first.position),
            place(height, first.position),
            place(height, second.position),
            place(second.height, second.position),
          ];
          return {
            type: "polyline",
            shape: { points },
            style: { stroke: look.color(0), lineWidth: 2, fill: "none", lineJoin: "round" },
          };
        },
      },
    },
  };
}

/** Columns that move together, in either direction, join early. */
export function drawColumnTree(
  names: string[],
  matrix: Coefficients,
  linkage: Linkage,
  look: Look,
  size: Size,
): Drawing {
  const distances = matrix.map((line, i) => line.map((value, j) => (i === j ? 0 : 1 - Math.abs(value ?? 0))));
  return {
    title: "Columns clustered by correlation",
    ...drawTree(names, distances, linkage, "Distance, 1 − |r|", look, size),
  };
}

export const dendrogram: ChartKind = {
  type: "dendrogram",
  label: "Dendrogram",
  icon: GitFork,
  roles: [
    { ...CATEGORY, label: "Cluster the values of", none: "The columns themselves" },
    measures(2, 5, 30),
  ],
  settings: [
    { key: "linkage", label: "Linkage", options: ["average", "complete", "single"] satisfies Linkage[] },
  ],
  draw(input) {
    const { look, size } = input;
    const [columns, category] = [input.many("columns"), input.maybe("category")];
    const linkage = input.choice("linkage") as Linkage;
    if (!category) return drawColumnTree(namesOf(columns), coefficientsOf(columns), linkage, look, size);
    const groups = groupsOf(category, 40, drawnRows(input, columns)).filter(({ rows }) => rows.length > 0);
    if (groups.length < 2)
      throw new Unfit(`${category.name} has fewer than two values to cluster. Choose another column.`);
    const points = pointsOf(columns.map((column) => groups.map(({ rows }) => mean(numbersOf(column, rows)))));
    const distances = points.map((one) => points.map((other) => Math.sqrt(squaredDistance(one, other))));
    return {
      title: `${category.name} clustered by ${namesOf(columns).join(", ")}`,
      ...drawTree(labelsOf(groups), distances, linkage, "Distance between standardized means", look, size),
    };
  },
};

function drawScatterMatrix(input: Input): Drawing {
  const { look } = input;
  const columns = input.many("columns");
  const rows = drawnRows(input, columns, 1000);
  const { series, legend, figures, placeOf } = plotted(input, columns, rows);
  const frame = frameOf(input.size, series.length > 1);
  const [left, below, gap] = [frame.left + 44, 36, 8];
  const [width, height] = [
    (frame.width - 44 + gap) / columns.length,
    (frame.height - below + gap) / columns.length,
  ];
  const bounds = columns.map((column) => boundsOf(numbersOf(column, rows), 16));
  const panels = columns.flatMap((y, down) => columns.map((x, across) => ({ x, y, across, down })));
  const axisOf = (gridIndex: number, index: number, outer: boolean, nameGap: number, more: Option = {}) => {
    const [low, high] = extent(at(bounds, index));
    return axis(look, "value", outer ? shortened(at(columns, index).name, 16) : undefined, {
      gridIndex,
      min: low,
      max: high,
      splitNumber: 3,
      nameGap,
      nameMoveOverlap: false,
      nameTextStyle: { color: look.text, fontSize: 11 },
      splitLine: { show: false },
      axisLabel: { show: outer, fontSize: 10, showMinLabel: false, showMaxLabel: false, margin: 4 },
      ...more,
    });
  };
  return {
    title: `Scatter matrix${by(input.maybe("color"))}`,
    legend,
    figures,
    option: {
      grid: panels.map(({ across, down }) => ({
        show: true,
        borderColor: look.line,
        outerBoundsMode: "none",
        left: left + across * width,
        top: frame.top + down * height,
        width: width - gap,
        height: height - gap,
      })),
      xAxis: panels.map(({ across, down }, index) => axisOf(index, across, down === columns.length - 1, 22)),
      yAxis: panels.map(({ across, down }, index) => axisOf(index, down, across === 0, 38)),
      series: panels.flatMap(({ x, y, across, down }, index): Option[] => {
        const place = { xAxisIndex: index, yAxisIndex: index };
        if (across !== down) {
          return series.map(({ label, color, rows: own }) => ({
            ...dots(
              own.map((row) => ({ value: [numberAt(x, row), numberAt(y, row)], row: placeOf(row) })),
              color,
              Infinity,
            ),
            ...place,
            name: label,
            symbolSize: 2.5,
          }));
        }
        // A histogram is stretched over its panel, whose upright axis is there for the rest of the line.
        const edges = at(bounds, across);
        const [base, ceiling] = [at(edges, 0), at(edges, edges.length - 1)];
        const counts = binsOf(x, edges, rows).map((bin) => bin.rows.length);
        const scale = (0.92 * (ceiling - base)) / (max(counts) || 1);
        const bars = counts.map((count, bin) => ({
          from: at(edges, bin),
          to: at(edges, bin + 1),
          base,
          top: base + count * scale,
        }));
        return [{ ...columnsOf(bars, mix(look.surface, look.muted, 0.5)), ...place, silent: true }];
      }),
    },
  };
}

export const scatterMatrix: ChartKind = {
  type: "scatter_matrix",
  label: "Scatter matrix",
  icon: LayoutGrid,
  roles: [COLOR, measures(2, 4, 8)],
  settings: [NO_EXTREMES],
  draw: drawScatterMatrix,
};
