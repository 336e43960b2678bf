import { max, min } from "d3-array";
import { AlignCenterVertical, ChartColumn, Grid3x3, Radar } from "lucide-react";
import { at } from "../data";
import { shortened } from "../draw";
import { type ChartKind, type Input, type Option, Unfit } from "../kind";
import type { Look } from "../look";
import { crossed, type Group, groupsOf } from "../statistics/groups";
import { formatCell } from "../tooltip";
import {
  AGGREGATION,
  axis,
  by,
  CATEGORY,
  categoryAxis,
  chosenMeasure,
  COLOR,
  COUNT_OR_VALUE,
  formatTick,
  frameOf,
  gridOf,
  inkOn,
  labelsOf,
  measureOf,
  measures,
  most,
  NO_COLOR,
  rampOf,
  scaleOf,
  seriesOf,
  shade,
  colored,
  namesOf,
} from "./parts";

function ordered(input: Input, groups: Group[], value: (rows: number[]) => number | null): Group[] {
  const order = input.choice("order");
  const last = (a: Group, b: Group) => Number(a.rest ?? 0) - Number(b.rest ?? 0);
  if (order === "by name")
    return groups.toSorted((a, b) => last(a, b) || a.label.localeCompare(b.label, "en", { numeric: true }));
  const values = new Map(groups.map((group) => [group, value(group.rows) ?? 0]));
  const sign = order === "smallest first" ? 1 : -1;
  return groups.toSorted((a, b) => last(a, b) || sign * ((values.get(a) ?? 0) - (values.get(b) ?? 0)));
}

export const bar: ChartKind = {
  type: "bar",
  label: "Bar",
  icon: ChartColumn,
  roles: [CATEGORY, COUNT_OR_VALUE, NO_COLOR],
  settings: [
    AGGREGATION,
    { key: "layout", label: "Colours are", options: ["side by side", "stacked"], needs: ["color"] },
    {
      key: "order",
      label: "Order",
      options: ["largest first", "smallest first", "by name"],
      needs: ["category", "text"],
    },
    { key: "direction", label: "Direction", options: ["vertical", "horizontal"] },
    most(31, 100),
  ],
  draw(input) {
    const { look, size } = input;
    const category = input.one("category");
    const measure = chosenMeasure(input);
    const found = groupsOf(category, input.amount("most"));
    const groups = category.kind === "text" ? ordered(input, found, measure.of) : found;
    const series = seriesOf(input, measure.name);
    const values = crossed(groups, series).map((cells) => cells.map(measure.of));
    const stacked = input.choice("layout") === "stacked";
    const flat = input.choice("direction") === "horizontal";
    const amounts = axis(look, "value", measure.name);
    return {
      title: measure.name + by(category, input.maybe("color")),
      legend: labelsOf(series),
      figures: {
        header: [category.name, ...labelsOf(series)],
        rows: groups.map(({ label }, row) => [label, ...at(values, row)]),
      },
      option: {
        grid: gridOf(size, series.length > 1),
        tooltip: { trigger: "axis", axisPointer: { type: "shadow" } },
        xAxis: flat ? amounts : categoryAxis(look, category.name, labelsOf(groups), size.width),
        yAxis: flat
          ? axis(look, "category", category.name, { data: labelsOf(groups), inverse: true })
          : amounts,
        series: series.map(({ label, color }, index) => ({
          type: "bar",
          name: label,
          stack: stacked ? "all" : undefined,
          barMaxWidth: 64,
          itemStyle: { color, borderRadius: stacked ? 0 : 2 },
          data: values.map((cells, row) => ({ value: cells[index], row })),
        })),
      },
    };
  },
};

export const pyramid: ChartKind = {
  type: "pyramid",
  label: "Population pyramid",
  icon: AlignCenterVertical,
  roles: [
    { key: "sides", label: "Two sides", use: "few" },
    { key: "bands", label: "Bands", use: "bands" },
    { ...COUNT_OR_VALUE, label: "Sum of" },
  ],
  settings: [{ ...most(30, 60), label: "Most bands" }],
  draw(input) {
    const { look, size } = input;
    const [split, column] = [input.one("sides"), input.one("bands")];
    const all = groupsOf(split, Infinity).filter(({ rest }) => !rest);
    if (all.length < 2)
      throw new Unfit(`${split.name} has fewer than two values. Choose another column for the sides.`);
    const sides = colored(all.toSorted((a, b) => b.rows.length - a.rows.length).slice(0, 2), look);
    if (all.length > 2) input.note(`The two most frequent of ${all.length} values of ${split.name}.`);
    const bands = groupsOf(
      column,
      input.amount("most"),
      sides.flatMap(({ rows }) => rows),
    );
    const measure = measureOf(input.maybe("value"), "sum");
    const values = crossed(bands, sides).map((cells) => cells.map(measure.of));
    if ((min(values.flat(), Number) ?? 0) < 0)
      throw new Unfit("A pyramid cannot show sums below zero. Choose another value, or a bar chart.");
    const reach = 1.05 * (max(values.flat(), Number) || 1);
    return {
      title: measure.name + by(column, split),
      legend: labelsOf(sides),
      figures: {
        header: [column.name, ...labelsOf(sides)],
        rows: bands.map(({ label }, row) => [label, ...at(values, row)]),
      },
      option: {
        grid: gridOf(size, true),
        tooltip: { trigger: "axis", axisPointer: { type: "shadow" } },
        xAxis: axis(look, "value", measure.name, {
          min: -reach,
          max: reach,
          axisLabel: {
            formatter: (value: number) => formatTick(Math.abs(value)),
            showMinLabel: false,
            showMaxLabel: false,
          },
        }),
        yAxis: axis(look, "category", column.name, { data: labelsOf(bands) }),
        series: sides.map(({ label, color }, side) => ({
          type: "bar",
          name: label,
          stack: "both",
          barCategoryGap: "12%",
          itemStyle: { color },
          data: values.map((cells, row) => ({ value: (side ? 1 : -1) * (cells[side] ?? 0), row })),
        })),
      },
    };
  },
};

export const radar: ChartKind = {
  type: "radar",
  label: "Radar",
  icon: Radar,
  roles: [COLOR, measures(3, 5, 12)],
  settings: [{ ...AGGREGATION, needs: undefined }],
  draw(input) {
    const { look, size } = input;
    const columns = input.many("columns");
    const how = input.choice("aggregation");
    const series = seriesOf(input, "All rows");
    const spokes = columns.map((column) => measureOf(column, how));
    const values = series.map(({ rows }) => spokes.map((spoke) => spoke.of(rows)));
    const frame = frameOf(size, true);
    input.note("Each spoke has its own scale, which includes zero.");
    return {
      title: `${at(spokes, 0).name} and ${columns.length - 1} more${by(input.maybe("color"))}`,
      legend: labelsOf(series),
      figures: {
        header: [input.maybe("color")?.name ?? "Rows", ...spokes.map(({ name }) => name)],
        rows: series.map(({ label }, row) => [label, ...at(values, row)]),
      },
      option: {
        radar: {
          center: ["50%", frame.top + frame.height / 2 + 10],
          radius: Math.min(frame.width - 160, frame.height - 50) / 2,
          indicator: namesOf(columns).map((name, index) => {
            const own = [0, ...values.map((each) => each[index] ?? 0)];
            const [least, greatest] = [Math.min(...own), Math.max(...own)];
            return { name, min: least, max: greatest + (greatest - least || 1) * 0.05 };
          }),
          axisName: { color: look.muted, formatter: (name: string) => shortened(name) },
          axisLine: { lineStyle: { color: look.rule } },
          splitLine: { lineStyle: { color: look.line } },
          splitArea: { show: false },
        },
        series: {
          type: "radar",
          symbolSize: 5,
          data: series.map(({ label, color }, row) => ({
            name: label,
            value: values[row],
            row,
            itemStyle: { color },
            areaStyle: { opacity: 0.1 },
          })),
        },
      },
    };
  },
};

/** Coloured cells, each with its value if there is room. A cell is its column, its row and its value. */
export function cellsOf(
  look: Look,
  cells: number[][],
  ramp: string[],
  [low, high]: [number, number],
  format?: (value: number) => string,
): Option {
  return {
    visualMap: scaleOf(look, ramp, low, high),
    series: {
      type: "heatmap",
      progressive: 0,
      itemStyle: { borderColor: look.surface, borderWidth: 2, borderRadius: 3 },
      label: {
        show: Boolean(format),
        fontSize: 11,
        formatter: ({ value }: { value: number[] }) => format?.(at(value, 2)),
      },
      data: cells.map((value, row) => ({
        value,
        row,
        label: { color: inkOn(shade(ramp, (at(value, 2) - low) / (high - low || 1))) },
      })),
    },
  };
}

export const heatMap: ChartKind = {
  type: "heat_map",
  label: "Heat map",
  icon: Grid3x3,
  roles: [{ ...CATEGORY, label: "Across" }, { key: "down", label: "Down", use: "category" }, COUNT_OR_VALUE],
  settings: [AGGREGATION, most(31, 60)],
  draw(input) {
    const { look, size } = input;
    const [x, y] = [input.one("category"), input.one("down")];
    const [across, down] = [groupsOf(x, input.amount("most")), groupsOf(y, input.amount("most"))];
    const measure = chosenMeasure(input);
    const cells = crossed(across, down).flatMap((column, i) =>
      column.flatMap((rows, j) => {
        const value = rows.length > 0 ? measure.of(rows) : null;
        return value === null ? [] : [[i, j, value] as [number, number, number]];
      }),
    );
    const span: [number, number] = [min(cells, (cell) => cell[2]) ?? 0, max(cells, (cell) => cell[2]) ?? 1];
    const widest = max(cells, (cell) => formatCell(cell[2]).length) ?? 0;
    const roomy =
      (size.width - 140) / across.length > widest * 7 + 6 && (size.height - 180) / down.length > 16;
    return {
      title: measure.name + by(x, y),
      figures: {
        header: [x.name, y.name, measure.name],
        rows: cells.map(([i, j, value]) => [at(across, i).label, at(down, j).label, value]),
      },
      option: {
        grid: gridOf(size, true),
        xAxis: categoryAxis(look, x.name, labelsOf(across), size.width),
        yAxis: axis(look, "category", y.name, { data: labelsOf(down), inverse: true }),
        ...cellsOf(look, cells, rampOf(look), span, roomy ? formatCell : undefined),
      },
    };
  },
};
