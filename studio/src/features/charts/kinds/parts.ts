import { range } from "d3-array";
import { color as colors } from "echarts/core";
import { formatCount, plural, sentence } from "@/ui/format";
import { at, type Column, completeRows, numberAt, numbersOf, thinned } from "../data";
import { shortened } from "../draw";
import type { Input, Option, Role, Setting, Size } from "../kind";
import type { Look } from "../look";
import { type Group, groupsOf } from "../statistics/groups";
import { aggregate, type Aggregation, AGGREGATIONS, usualSpan } from "../statistics/summaries";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });

export const formatTick = (value: number) =>
  Math.abs(value) >= 10_000 && Math.abs(value) < 1e15
    ? compact.format(value)
    : String(Number(value.toPrecision(8)));

export const VALUE: Role = { key: "value", label: "Value", use: "measure" };
export const VALUE_OR_COUNT: Role = { ...VALUE, none: "Count of rows" };
export const COUNT_OR_VALUE: Role = { ...VALUE_OR_COUNT, blank: true };
export const CATEGORY: Role = { key: "category", label: "Category", use: "category" };
export const COLOR: Role = { key: "color", label: "Colour by", use: "few", none: "Nothing" };
export const NO_COLOR: Role = { ...COLOR, blank: true };
export const measures = (...count: [number, number, number]): Role => ({
  key: "columns",
  label: "Columns",
  use: "measure",
  count,
});

export const AGGREGATION: Setting = {
  key: "aggregation",
  label: "Aggregation",
  options: Object.keys(AGGREGATIONS),
  needs: ["value"],
};
export const most = (usual: number, limit: number): Setting => ({
  key: "most",
  label: "Most groups",
  range: [2, usual, limit],
});

/** What a chart shows of a group of rows: their count, or an aggregate of a column. */
export function measureOf(column: Column | undefined, how: string) {
  return {
    name: column ? `${sentence(how)} of ${column.name}` : "Rows",
    of: (rows: number[]) => (column ? aggregate(how as Aggregation, numbersOf(column, rows)) : rows.length),
  };
}

export const chosenMeasure = (input: Input) => measureOf(input.maybe("value"), input.choice("aggregation"));

export interface Series extends Group {
  color: string;
}

export const colored = (groups: Group[], look: Look): Series[] =>
  groups.map((group, index) => ({
    ...group,
    color: group.rest ? (groups[index - 1]?.rest ? look.muted : look.rest) : look.color(index),
  }));

/** The groups of the column that gives the colour, or one of all rows. */
export function seriesOf(input: Input, alone: string, rows = range(input.data.size)): Series[] {
  const column = input.maybe("color");
  const groups = column ? groupsOf(column, input.look.colors.length, rows) : [{ label: alone, rows }];
  return colored(
    groups.filter((group) => group.rows.length > 0),
    input.look,
  );
}

export const labelsOf = (groups: Group[]) => groups.map(({ label }) => label);
export const namesOf = (columns: Column[]) => columns.map(({ name }) => name);
export const by = (...columns: (Column | undefined)[]) => {
  const names = columns.flatMap((column) => column?.name ?? []);
  return names.length > 0 ? ` by ${names.join(" and ")}` : "";
};

export const EXTREMES: Setting = { key: "extremes", label: "Extreme values", options: ["shown", "left out"] };
/** For charts that show only some of the rows anyway, where one far point would squeeze the rest. */
export const NO_EXTREMES: Setting = { ...EXTREMES, options: ["left out", "shown"] };

/** The rows that can be drawn, with a note of those that are not. */
export function drawnRows(input: Input, columns: Column[], limit = Infinity): number[] {
  let complete = completeRows(input.data.size, columns);
  const lacking = input.data.size - complete.length;
  if (lacking > 0) input.note(`Without ${plural(lacking, "row")} with a missing value.`);
  if (input.choice("extremes") === "left out") {
    const all = complete;
    for (const column of columns) {
      const [low, high] = usualSpan(numbersOf(column, all));
      complete = complete.filter((row) => numberAt(column, row) >= low && numberAt(column, row) <= high);
    }
    if (complete.length < all.length)
      input.note(`Without ${plural(all.length - complete.length, "extreme row")}.`);
  }
  if (complete.length > limit)
    input.note(`${formatCount(limit)} of ${plural(complete.length, "row")}, at random.`);
  return thinned(complete, limit);
}

/** The room that the title above and the legend below leave. */
export function frameOf({ width, height }: Size, legend = false) {
  const [left, top, right, bottom] = [24, 68, 28, legend ? 48 : 20];
  return { left, top, right, bottom, width: width - left - right, height: height - top - bottom };
}

export function marginsOf(size: Size, legend = false) {
  const { width, height, ...margins } = frameOf(size, legend);
  return margins;
}

export const gridOf = (size: Size, legend = false) => ({
  ...marginsOf(size, legend),
  outerBoundsMode: "same",
  outerBoundsContain: "all",
});

export function axis(look: Look, type: string, name: string | undefined, more: Option = {}): Option {
  const formatter = { category: (label: string) => shortened(label, 20), value: formatTick, log: formatTick }[
    type
  ];
  return {
    type,
    name,
    nameLocation: "middle",
    nameGap: 28,
    nameTextStyle: { color: look.muted, fontSize: 12 },
    axisLine: { show: type !== "value", onZero: false, lineStyle: { color: look.rule } },
    axisTick: { show: false },
    splitLine: { show: type === "value" || type === "log", lineStyle: { color: look.line } },
    ...more,
    axisLabel: {
      color: look.muted,
      fontSize: 11,
      hideOverlap: true,
      formatter,
      ...(more.axisLabel as Option),
    },
  };
}

/** A horizontal axis of categories, whose labels turn where they would touch. */
export function categoryAxis(look: Look, name: string | undefined, labels: string[], width: number): Option {
  const room = (width - 120) / labels.length;
  const crowded = labels.some((label) => Math.min(20, label.length) * 7 > room);
  const axisLabel = { interval: room > 14 ? 0 : "auto", rotate: crowded ? 40 : 0, hideOverlap: false };
  return axis(look, "category", name, { data: labels, axisLabel });
}

export const mix = (from: string, to: string, share: number) => colors.lerp(share, [from, to]);

/** Black or white, whichever shows on the colour. */
export const inkOn = (color: string) => (colors.lum(color, 0) > 0.56 ? "#14171f" : "#ffffff");

export const rampOf = (look: Look) => [
  mix(look.surface, look.color(0), 0.12),
  look.color(0),
  mix(look.color(0), look.text, 0.55),
];

export const shade = (ramp: string[], share: number) => colors.lerp(Math.max(0, Math.min(1, share)), ramp);

/** The legend of a scale of colours. */
export const scaleOf = (look: Look, ramp: string[], min: number, max: number): Option => ({
  type: "continuous",
  min,
  max,
  orient: "horizontal",
  left: "center",
  bottom: 8,
  itemWidth: 10,
  itemHeight: 180,
  hoverLink: false,
  text: [max, min].map((value) => formatTick(Number(value.toPrecision(4)))),
  textStyle: { color: look.muted, fontSize: 11 },
  inRange: { color: ramp },
});

/** One of ECharts' graphic elements, in pixels, and its row in the figures. */
export interface Shape {
  element: Option;
  row?: number;
}

/** A series of shapes that have been laid out already. */
export const shapes = (all: Shape[], more: Option = {}): Option => ({
  type: "custom",
  coordinateSystem: "none",
  progressive: 0,
  data: all.map(({ row }) => ({ value: 0, row })),
  renderItem: ({ dataIndex }: { dataIndex: number }) => ({ ...at(all, dataIndex).element }),
  ...more,
});

/** What ECharts gives a custom series on axes. */
export interface Placing {
  coord: (point: number[]) => [number, number];
}
