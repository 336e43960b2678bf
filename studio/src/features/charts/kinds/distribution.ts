import { max, min, range, sum } from "d3-array";
import { AlignHorizontalDistributeCenter, ChartColumnBig, GitCommitVertical, TrendingUp } from "lucide-react";
import { plural } from "@/ui/format";
import { at, numbersOf } from "../data";
import type { ChartKind, Input, Option } from "../kind";
import type { Look } from "../look";
import { binsOf, crossed, groupsOf } from "../statistics/groups";
import {
  boundsOf,
  type Box,
  boxOf,
  type Distribution,
  marginOf,
  mean,
  quantilePairs,
  type Spread,
} from "../statistics/summaries";
import {
  axis,
  by,
  CATEGORY,
  categoryAxis,
  drawnRows,
  EXTREMES,
  gridOf,
  labelsOf,
  mix,
  most,
  NO_COLOR,
  type Placing,
  seriesOf,
  VALUE,
} from "./parts";
import { dots } from "./relation";

/** Bars between bounds on an axis of values, each from its base to its top. */
export function columnsOf(
  bars: { from: number; to: number; base: number; top: number; row?: number }[],
  color: string,
): Option {
  return {
    type: "custom",
    itemStyle: { color },
    encode: { x: [0, 1], y: [2, 3] },
    data: bars.map(({ from, to, base, top, row }) => ({ value: [from, to, base, top], row })),
    renderItem({ dataIndex }: { dataIndex: number }, { coord }: Placing) {
      const { from, to, base, top } = at(bars, dataIndex);
      const [[x, y], [right, bottom]] = [coord([from, top]), coord([to, base])];
      const height = top > base ? Math.max(1, bottom - y) : 0;
      return {
        type: "rect",
        shape: { x, y: bottom - height, width: Math.max(1, right - x - 1), height },
        style: { fill: color },
      };
    },
  };
}

export const histogram: ChartKind = {
  type: "histogram",
  label: "Histogram",
  icon: ChartColumnBig,
  roles: [VALUE, NO_COLOR],
  settings: [{ key: "bins", label: "Bins, about", range: [4, 50, 150] }, EXTREMES],
  draw(input) {
    const { look, size } = input;
    const column = input.one("value");
    const rows = drawnRows(input, [column]);
    const bounds = boundsOf(numbersOf(column, rows), input.amount("bins"));
    const series = seriesOf(input, "Rows", rows);
    const counts = crossed(binsOf(column, bounds), series).map((cells) => cells.map(({ length }) => length));
    const below = (cells: number[], index: number) =>
      cells.slice(0, index).reduce((sum, count) => sum + count, 0);
    return {
      title: `Distribution of ${column.name}${by(input.maybe("color"))}`,
      fixedLegend: true,
      legend: labelsOf(series),
      figures: {
        header: ["From", "Below", ...labelsOf(series)],
        rows:
          rows.length > 0 ? counts.map((cells, row) => [at(bounds, row), at(bounds, row + 1), ...cells]) : [],
      },
      option: {
        grid: gridOf(size, series.length > 1),
        xAxis: axis(look, "value", column.name, {
          min: bounds[0],
          max: bounds.at(-1),
          splitLine: { show: false },
        }),
        yAxis: axis(look, "value", "Rows", { minInterval: 1 }),
        series: series.map(({ label, color }, index) => ({
          name: label,
          ...columnsOf(
            counts.map((cells, row) => ({
              from: at(bounds, row),
              to: at(bounds, row + 1),
              base: below(cells, index),
              top: below(cells, index + 1),
              row,
            })),
            color,
          ),
        })),
      },
    };
  },
};

/** The numbers of each group that has some. */
function samplesOf(input: Input) {
  const [column, category] = [input.one("value"), input.maybe("category")];
  const rows = drawnRows(input, [column]);
  const groups = category ? groupsOf(category, input.amount("most"), rows) : [{ label: column.name, rows }];
  const samples = groups
    .filter((group) => group.rows.length > 0)
    .map((group) => ({ ...group, values: numbersOf(column, group.rows) }));
  return {
    column,
    category,
    samples,
    xAxis: categoryAxis(input.look, category?.name, labelsOf(samples), input.size.width),
  };
}

export const BOX_FIGURES = ["Lower whisker", "First quartile", "Median", "Third quartile", "Upper whisker"];
export const cornersOf = ({ low, q1, median, q3, high }: Box) => [low, q1, median, q3, high];
export const boxStyle = (look: Look) => ({
  color: mix(look.surface, look.color(0), 0.22),
  borderColor: look.color(0),
  borderWidth: 1.5,
});

export const boxPlot: ChartKind = {
  type: "box_plot",
  label: "Box plot",
  icon: AlignHorizontalDistributeCenter,
  roles: [VALUE, { ...CATEGORY, none: "All rows as one" }],
  settings: [
    { key: "outliers", label: "Outliers", options: ["shown if there is room", "shown", "hidden"] },
    most(20, 60),
  ],
  draw(input) {
    const { look, size } = input;
    const { column, category, samples, xAxis } = samplesOf(input);
    const boxes = samples.map(({ values }) => boxOf(values));
    const width = (values: number[]) => (max(values) ?? 0) - (min(values) ?? 0);
    const roomy = 5 * width(boxes.flatMap(cornersOf)) >= width(samples.flatMap(({ values }) => values));
    const shown = input.choice("outliers") === "shown" || (input.choice("outliers") !== "hidden" && roomy);
    if (!shown)
      input.note(
        `${plural(
          sum(boxes, ({ outliers }) => outliers.length),
          "outlier",
        )} not drawn.`,
      );
    return {
      title: column.name + by(category),
      figures: {
        header: [category?.name ?? "Column", "Values", ...BOX_FIGURES, "Outliers"],
        rows: boxes.map((box, row) => [
          at(samples, row).label,
          at(samples, row).values.length,
          ...cornersOf(box),
          box.outliers.length,
        ]),
      },
      option: {
        grid: gridOf(size),
        xAxis,
        yAxis: axis(look, "value", column.name, { scale: true }),
        series: [
          {
            type: "boxplot",
            itemStyle: boxStyle(look),
            data: boxes.map((box, row) => ({ value: cornersOf(box), row })),
          },
          {
            type: "scatter",
            symbolSize: 4,
            itemStyle: { color: look.color(0), opacity: 0.45 },
            data: (shown ? boxes : []).flatMap(({ outliers }, index) =>
              [...new Set(outliers)].map((value) => ({ value: [index, value], tip: [[column.name, value]] })),
            ),
          },
        ],
      },
    };
  },
};

export const errorBar: ChartKind = {
  type: "error_bar",
  label: "Error bar",
  icon: GitCommitVertical,
  roles: [VALUE, CATEGORY],
  settings: [
    {
      key: "spread",
      label: "Bars show",
      options: ["95% confidence", "standard error", "standard deviation"] satisfies Spread[],
    },
    most(20, 60),
  ],
  draw(input) {
    const { look, size } = input;
    const { column, category, samples, xAxis } = samplesOf(input);
    const spread = input.choice("spread") as Spread;
    const bars = samples.map(({ values }) => ({ centre: mean(values), margin: marginOf(values, spread) }));
    const ends = bars.map(({ centre, margin }) => [centre - (margin ?? 0), centre + (margin ?? 0)]);
    const stroke = { stroke: look.color(0), lineWidth: 1.5 };
    return {
      title: `Mean of ${column.name}${by(category)}, with ${spread}`,
      figures: {
        header: [category?.name ?? "Column", "Values", "Mean", "From", "To"],
        rows: bars.map(({ centre, margin }, row) => [
          at(samples, row).label,
          at(samples, row).values.length,
          centre,
          ...at(ends, row).map((end) => (margin === null ? null : end)),
        ]),
      },
      option: {
        grid: gridOf(size),
        tooltip: { trigger: "axis" },
        xAxis,
        yAxis: axis(look, "value", `Mean of ${column.name}`, { scale: true }),
        series: [
          {
            type: "custom",
            encode: { x: 0, y: [1, 2] },
            data: ends.map((both, row) => ({ value: [row, ...both], row })),
            renderItem({ dataIndex }: { dataIndex: number }, { coord }: Placing) {
              const [x, y1] = coord([dataIndex, at(at(ends, dataIndex), 0)]);
              const [, y2] = coord([dataIndex, at(at(ends, dataIndex), 1)]);
              const strokes = [
                { x1: x, x2: x, y1, y2 },
                ...[y1, y2].map((y) => ({ x1: x - 6, x2: x + 6, y1: y, y2: y })),
              ];
              return {
                type: "group",
                children: strokes.map((shape) => ({ type: "line", shape, style: stroke })),
              };
            },
          },
          {
            type: "scatter",
            symbolSize: 9,
            itemStyle: { color: look.color(0), opacity: 1 },
            data: bars.map(({ centre }, row) => ({ value: centre, row })),
          },
        ],
      },
    };
  },
};

export const quantileQuantile: ChartKind = {
  type: "qq",
  label: "Q-Q",
  icon: TrendingUp,
  roles: [VALUE],
  settings: [
    {
      key: "distribution",
      label: "Against",
      options: ["normal", "uniform", "exponential"] satisfies Distribution[],
    },
  ],
  draw(input) {
    const { look, size } = input;
    const column = input.one("value");
    const distribution = input.choice("distribution") as Distribution;
    const { expected, observed, slope, intercept } = quantilePairs(
      numbersOf(column, drawnRows(input, [column])),
      distribution,
    );
    const rows = range(observed.length).map((rank) => [at(expected, rank), at(observed, rank)]);
    const name = `Quantile of the ${distribution} distribution`;
    input.note("The line goes through the quartiles.");
    return {
      title: `${column.name} against the ${distribution} distribution`,
      figures: { header: [name, column.name], rows },
      option: {
        grid: gridOf(size),
        xAxis: axis(look, "value", name, { scale: true }),
        yAxis: axis(look, "value", column.name, { scale: true }),
        series: [
          dots(
            rows.map((value, row) => ({ value, row })),
            look.color(0),
            rows.length,
          ),
          {
            type: "line",
            silent: true,
            symbol: "none",
            lineStyle: { color: look.color(1), width: 1.5, type: "dashed" },
            data: [expected[0] ?? 0, expected.at(-1) ?? 0].map((x) => [x, intercept + slope * x]),
          },
        ],
      },
    };
  },
};
