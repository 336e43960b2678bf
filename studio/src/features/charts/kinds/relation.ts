import { extent, max, ticks } from "d3-array";
import { Axis3d, Bubbles, ChartScatter, Columns3, Shapes } from "lucide-react";
import { at, type Column, numberAt, numbersOf } from "../data";
import { shortened } from "../draw";
import { type ChartKind, type Drawing, type Input, type Option, type Role, Unfit } from "../kind";
import { FONT } from "../look";
import { embedApart } from "../statistics/embedApart";
import { labelOf } from "../statistics/groups";
import { correlation, pointsOf } from "../statistics/summaries";
import {
  axis,
  by,
  COLOR,
  drawnRows,
  EXTREMES,
  NO_EXTREMES,
  formatTick,
  frameOf,
  gridOf,
  labelsOf,
  marginsOf,
  measures,
  namesOf,
  seriesOf,
  type Shape,
  shapes,
} from "./parts";

const X: Role = { key: "x", label: "X", use: "measure" };
const Y: Role = { key: "y", label: "Y", use: "measure" };
const CROWD = 2000;

/** Points that grow smaller and fainter as a chart has more of them. */
export const dots = (data: Option[], color: string, total: number): Option => ({
  type: "scatter",
  data,
  progressive: 0,
  large: total > CROWD,
  largeThreshold: 1,
  symbolSize: total > CROWD ? 3.5 : total > 200 ? 6 : 9,
  itemStyle: { color, opacity: total > CROWD ? 0.55 : 0.7 },
});

/** The rows as figures, and as coloured series that know each row's place in those. */
export function plotted(input: Input, columns: Column[], rows: number[]) {
  const color = input.maybe("color");
  const places = new Map(rows.map((row, index) => [row, index]));
  const series = seriesOf(input, "Rows", rows);
  return {
    series,
    legend: labelsOf(series),
    placeOf: (row: number) => places.get(row) as number,
    figures: {
      header: namesOf(color ? [...columns, color] : columns),
      rows: rows.map((row) => [
        ...columns.map((column) => numberAt(column, row)),
        ...(color ? [labelOf(color.texts[row])] : []),
      ]),
    },
  };
}

function scattered(input: Input, weight?: Column): Drawing {
  const { look, size } = input;
  const [x, y] = [input.one("x"), input.one("y")];
  const columns = weight ? [x, y, weight] : [x, y];
  const rows = drawnRows(input, columns, weight ? 500 : 20_000);
  const { series, legend, figures, placeOf } = plotted(input, columns, rows);
  const largest = (weight && max(rows, (row) => Math.abs(numberAt(weight, row)))) || 1;
  const coefficient = correlation(numbersOf(x, rows), numbersOf(y, rows));
  if (weight)
    input.note(
      `A bubble's area shows ${weight.name}${rows.some((row) => numberAt(weight, row) < 0) ? "; those below zero are hollow" : ""}.`,
    );
  else if (coefficient !== null) input.note(`Pearson's r is ${coefficient.toFixed(2)}.`);
  const bubble = (value: number, color: string) => ({
    symbolSize: Math.max(3, 34 * Math.sqrt(Math.abs(value) / largest)),
    itemStyle: {
      color: value < 0 ? "transparent" : color,
      borderColor: value < 0 ? color : look.surface,
      opacity: 0.6,
    },
  });
  return {
    title: `${y.name} against ${x.name}${by(input.maybe("color"))}`,
    legend,
    figures,
    option: {
      grid: gridOf(size, series.length > 1),
      xAxis: axis(look, "value", x.name, { scale: true }),
      yAxis: axis(look, "value", y.name, { scale: true }),
      dataZoom: [
        { type: "inside", xAxisIndex: 0, filterMode: "none" },
        { type: "inside", yAxisIndex: 0, filterMode: "none" },
      ],
      series: series.map(({ label, color, rows: own }) => ({
        name: label,
        ...dots(
          own.map((row) => ({
            value: [numberAt(x, row), numberAt(y, row)],
            row: placeOf(row),
            ...(weight && bubble(numberAt(weight, row), color)),
          })),
          color,
          rows.length,
        ),
      })),
    },
  };
}

export const scatter: ChartKind = {
  type: "scatter",
  label: "Scatter",
  icon: ChartScatter,
  roles: [X, Y, COLOR],
  settings: [EXTREMES],
  draw: (input) => scattered(input),
};

export const bubble: ChartKind = {
  type: "bubble",
  label: "Bubble",
  icon: Bubbles,
  roles: [X, Y, { key: "size", label: "Size", use: "measure" }, COLOR],
  settings: [NO_EXTREMES],
  draw: (input) => scattered(input, input.one("size")),
};

export const parallel: ChartKind = {
  type: "parallel",
  label: "Parallel coordinates",
  icon: Columns3,
  roles: [COLOR, measures(2, 5, 12)],
  settings: [NO_EXTREMES],
  draw(input) {
    const { look, size } = input;
    const columns = input.many("columns");
    const rows = drawnRows(input, columns, 600);
    const { series, legend, figures, placeOf } = plotted(input, columns, rows);
    input.note("Drag along an axis to pick rows.");
    return {
      title: namesOf(columns).join(", ") + by(input.maybe("color")),
      legend,
      figures,
      option: {
        parallel: { ...marginsOf(size, true), left: 60, right: 70, top: 96, bottom: 56 },
        parallelAxis: columns.map(({ name }, dim) => ({
          dim,
          name: shortened(name, 16),
          scale: true,
          nameTextStyle: { color: look.text },
          axisLine: { lineStyle: { color: look.muted } },
          axisLabel: {
            color: look.text,
            fontSize: 11,
            formatter: formatTick,
            textBorderColor: look.surface,
            textBorderWidth: 3,
          },
        })),
        series: series.map(({ label, color, rows: own }) => ({
          type: "parallel",
          name: label,
          progressive: 0,
          lineStyle: { color, width: 1, opacity: rows.length > 100 ? 0.3 : 0.7 },
          itemStyle: { color },
          emphasis: { lineStyle: { width: 2.5, opacity: 1 } },
          data: own.map((row) => ({
            value: columns.map((column) => numberAt(column, row)),
            row: placeOf(row),
          })),
        })),
      },
    };
  },
};

type Point = [number, number, number];

/** Turns a point about the upright axis, and tilts it. The result is right, up and towards the viewer. */
export function viewed([x, y, z]: Point, turn: number, tilt: number): Point {
  const [a, b] = [(turn * Math.PI) / 180, (tilt * Math.PI) / 180];
  const away = x * Math.sin(a) + y * Math.cos(a);
  return [
    x * Math.cos(a) - y * Math.sin(a),
    z * Math.cos(b) + away * Math.sin(b),
    z * Math.sin(b) - away * Math.cos(b),
  ];
}

export const scatter3d: ChartKind = {
  type: "scatter_3d",
  label: "3D scatter",
  icon: Axis3d,
  roles: [X, Y, { key: "z", label: "Z", use: "measure" }, COLOR],
  settings: [
    { key: "turn", label: "Turn", range: [0, 20, 360] },
    { key: "tilt", label: "Tilt", range: [0, 20, 80] },
    NO_EXTREMES,
  ],
  draw(input) {
    const { look } = input;
    const columns = ["x", "y", "z"].map(input.one);
    const rows = drawnRows(input, columns, CROWD);
    const { series, legend, figures, placeOf } = plotted(input, columns, rows);
    const frame = frameOf(input.size, true);
    const radius = Math.min(frame.width / 3.7, frame.height / 3.5);
    const spans = columns.map((column) => extent(numbersOf(column, rows)) as [number, number]);
    const see = (point: Point) => {
      const [right, up, near] = viewed(point, input.amount("turn"), input.amount("tilt"));
      return {
        x: frame.left + frame.width / 2 + radius * right,
        y: frame.top + frame.height / 2 - radius * up,
        near,
      };
    };
    const stroke = (from: Point, to: Point, color: string): Shape => ({
      element: {
        type: "line",
        silent: true,
        shape: { x1: see(from).x, y1: see(from).y, x2: see(to).x, y2: see(to).y },
        style: { stroke: color },
      },
    });
    const text = (point: Point, words: string, fill: string, dy = 0): Shape => ({
      element: {
        type: "text",
        silent: true,
        style: {
          x: see(point).x,
          y: see(point).y + dy,
          text: words,
          fill,
          font: `11px ${FONT}`,
          align: "center",
          verticalAlign: "middle",
        },
      },
    });
    // The floor and the two walls that are furthest from the viewer.
    const far: Point = [see([1, 0, 0]).near < 0 ? 1 : -1, see([0, 1, 0]).near < 0 ? 1 : -1, -1];
    const marks = spans.map(([low, high]) =>
      ticks(low, high, 4).map((value) => ({
        value,
        step: high > low ? (2 * (value - low)) / (high - low) - 1 : 0,
      })),
    );
    const walls = [0, 1, 2].flatMap((wall) =>
      [1, 2].flatMap((turn) =>
        [-1, 1, ...at(marks, (wall + turn) % 3).map(({ step }) => step)].map((step) => {
          const line = far.with((wall + turn) % 3, step);
          const along = (wall + 3 - turn) % 3;
          return stroke(
            line.with(along, -1) as Point,
            line.with(along, 1) as Point,
            Math.abs(step) === 1 ? look.rule : look.line,
          );
        }),
      ),
    );
    const side = see([far[0], -far[1], 0]).x < see([-far[0], far[1], 0]).x ? 1 : -1;
    const edges = (out: number): Point[] => [
      [0, -far[1] * out, -1],
      [-far[0] * out, 0, -1],
      [side * far[0] * (0.5 + out / 2), -side * far[1] * (0.5 + out / 2), 0],
    ];
    const labels = marks.flatMap((own, index) => [
      ...own.map(({ value, step }) =>
        text(
          at(edges(1.18), index).with(index, step) as Point,
          formatTick(value),
          look.muted,
          index === 2 ? 0 : 4,
        ),
      ),
      text(
        at(edges(1.45), index).with(index, index === 2 ? 1.16 : 0) as Point,
        shortened(at(columns, index).name),
        look.text,
        index === 2 ? 0 : 16,
      ),
    ]);
    const points = series
      .flatMap(({ color, rows: own }) =>
        own.map((row) => {
          const scaled = spans.map(([low, high], index) =>
            high > low ? (2 * (numberAt(at(columns, index), row) - low)) / (high - low) - 1 : 0,
          );
          return { ...see(scaled as Point), color, row: placeOf(row) };
        }),
      )
      .sort((a, b) => a.near - b.near)
      .map(({ x, y, near, color, row }) => ({
        row,
        element: {
          type: "circle",
          shape: { cx: x, cy: y, r: 3.2 + 0.6 * near },
          style: { fill: color, opacity: 0.75 },
        },
      }));
    return {
      title: namesOf(columns).join(", ") + by(input.maybe("color")),
      legend,
      figures,
      option: { series: [shapes([...walls, ...labels, ...points]), ...keyOf(series)] },
      fixedLegend: true,
    };
  },
};

/** Empty series, which give a legend to shapes that are all in one. */
export const keyOf = (series: { label: string; color: string }[]) =>
  series.map(({ label, color }) => shapes([], { name: label, itemStyle: { color } }));

export const tsne: ChartKind = {
  type: "tsne",
  label: "t-SNE",
  icon: Shapes,
  roles: [COLOR, measures(2, 5, 50)],
  settings: [
    { key: "perplexity", label: "Perplexity", range: [2, 30, 100] },
    { key: "rows", label: "Most rows", range: [100, 600, 2000] },
    { key: "seed", label: "Seed", range: [1, 1, 20] },
  ],
  async draw(input) {
    const { look, size } = input;
    const columns = input.many("columns");
    const rows = drawnRows(input, columns, input.amount("rows"));
    if (rows.length < 4)
      throw new Unfit("t-SNE needs four rows with a value in each column. Choose fewer columns.");
    const { series, legend, figures, placeOf } = plotted(input, columns, rows);
    const places = await embedApart({
      points: pointsOf(columns.map((column) => numbersOf(column, rows))),
      perplexity: input.amount("perplexity"),
      seed: input.amount("seed"),
    });
    const bare = { scale: true, axisLabel: { show: false }, nameGap: 10 };
    input.note("Rows that are alike lie close; far distances mean little.");
    return {
      title: `t-SNE of ${namesOf(columns).join(", ")}`,
      legend,
      figures: {
        header: [...figures.header, "t-SNE 1", "t-SNE 2"],
        rows: figures.rows.map((row, index) => [...row, ...at(places, index)]),
      },
      option: {
        grid: gridOf(size, series.length > 1),
        xAxis: axis(look, "value", "t-SNE 1", bare),
        yAxis: axis(look, "value", "t-SNE 2", bare),
        series: series.map(({ label, color, rows: own }) => ({
          name: label,
          ...dots(
            own.map(placeOf).map((row) => ({ value: places[row], row })),
            color,
            rows.length,
          ),
        })),
      },
    };
  },
};
