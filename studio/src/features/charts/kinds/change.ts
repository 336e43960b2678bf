import { max, min, sum } from "d3-array";
import {
  CalendarClock,
  ChartCandlestick,
  ChartLine,
  ChartNoAxesCombined,
  ChartSpline,
  Waves,
} from "lucide-react";
import { plural } from "@/ui/format";
import { at, numberAt, numbersOf } from "../data";
import {
  type Cell,
  type ChartKind,
  type Drawing,
  type Input,
  type Option,
  type Role,
  type Setting,
  Unfit,
} from "../kind";
import { crossed, type Group, groupsOf, periodsOf, type Unit, UNIT_NAMES } from "../statistics/groups";
import {
  AGGREGATION,
  axis,
  by,
  categoryAxis,
  chosenMeasure,
  COLOR,
  COUNT_OR_VALUE,
  gridOf,
  labelsOf,
  measureOf,
  seriesOf,
  VALUE,
  VALUE_OR_COUNT,
} from "./parts";

const ALONG: Role = { key: "along", label: "Along", use: "sequence" };
const UNIT: Setting = {
  key: "unit",
  label: "Period",
  options: ["automatic", ...UNIT_NAMES],
  needs: ["along", "time"],
};
const CURVE: Setting = { key: "curve", label: "Line", options: ["straight", "smooth", "stepped", "filled"] };
const MOST_PERIODS = 2000;

/** The stops along a chart's horizontal axis. */
function stopsOf(input: Input, usual: number) {
  const { look, size } = input;
  const column = input.one("along");
  let stops: Group[];
  let name = column.name;
  if (column.kind === "time") {
    const chosen = input.choice("unit");
    const automatic = chosen === "automatic";
    const { unit, groups } = periodsOf(
      column,
      automatic ? "second" : (chosen as Unit),
      automatic ? usual : MOST_PERIODS,
    );
    stops = groups;
    name = `${column.name}, by ${unit} (UTC)`;
  } else {
    stops = groupsOf(column, usual).filter(({ rest }) => column.kind === "text" || !rest);
  }
  if (column.kind === "text")
    stops.sort(
      (a, b) =>
        Number(a.rest ?? 0) - Number(b.rest ?? 0) || a.label.localeCompare(b.label, "en", { numeric: true }),
    );
  const lacking = input.data.size - sum(stops, ({ rows }) => rows.length);
  if (lacking > 0) input.note(`Without ${plural(lacking, "row")} with no ${column.name}.`);
  const categories = categoryAxis(look, name, labelsOf(stops), size.width);
  return {
    column,
    stops,
    categories,
    xAxis: {
      text: categories,
      time: axis(look, "time", name, {
        axisLabel: { formatter: { day: "{MMM} {d}", month: "{MMM}", year: "{MMM} {yyyy}" } },
      }),
      number: axis(look, "value", name, { min: "dataMin", max: "dataMax", splitLine: { show: false } }),
    }[column.kind],
    points: (values: Cell[]) =>
      values.map((value, row) => ({ value: [at(stops, row).position ?? row, value], row })),
    figures: (header: string[], series: Cell[][]) => ({
      header: [column.name, ...header],
      rows: stops.map(({ label }, row) => [label, ...series.map((values) => at(values, row))]),
    }),
  };
}

function lineOf(name: string, color: string, data: { value: Cell[] }[], curve: string): Option {
  const isThere = (index: number) => data[index]?.value[1] != null;
  return {
    type: "line",
    name,
    // A point between two gaps has no line to show it.
    data: data.map((point, index) => ({
      ...point,
      symbolSize: data.length <= 40 || (!isThere(index - 1) && !isThere(index + 1)) ? 5 : 0,
    })),
    symbol: "circle",
    showAllSymbol: true,
    smooth: curve === "smooth" && 0.4,
    smoothMonotone: "x",
    step: curve === "stepped" && "middle",
    areaStyle: curve === "filled" ? { opacity: 0.15 } : undefined,
    itemStyle: { color },
    lineStyle: { width: 2 },
  };
}

function lines(input: Input, usual: number, curve = input.choice("curve")): Drawing {
  const along = stopsOf(input, usual);
  const measure = chosenMeasure(input);
  const series = seriesOf(input, measure.name);
  const values = crossed(series, along.stops).map((cells) => cells.map(measure.of));
  return {
    title: measure.name + by(along.column, input.maybe("color")),
    legend: labelsOf(series),
    figures: along.figures(labelsOf(series), values),
    option: {
      grid: gridOf(input.size, series.length > 1),
      tooltip: { trigger: "axis" },
      xAxis: along.xAxis,
      yAxis: axis(input.look, "value", measure.name, {
        scale: Boolean(input.maybe("value")) && curve !== "filled",
      }),
      series: series.map(({ label, color }, index) =>
        lineOf(label, color, along.points(at(values, index)), curve),
      ),
    },
  };
}

export const line: ChartKind = {
  type: "line",
  label: "Line",
  icon: ChartLine,
  roles: [ALONG, VALUE_OR_COUNT],
  settings: [AGGREGATION, UNIT, CURVE],
  draw: (input) => lines(input, 120),
};

export const multiSeries: ChartKind = {
  type: "multi_series",
  label: "Multi-series",
  icon: ChartSpline,
  roles: [
    ALONG,
    { ...VALUE, label: "Values", count: [1, 2, 8] },
    { ...COLOR, label: "A line for each", blank: true },
  ],
  settings: [AGGREGATION, UNIT, CURVE],
  draw(input) {
    const columns = input.many("value");
    if (columns.length === 1) return lines(input, 120);
    const along = stopsOf(input, 120);
    const how = input.choice("aggregation");
    const split = input.maybe("color");
    const series = columns.flatMap((column) => {
      const groups = seriesOf(input, column.name);
      return crossed(groups, along.stops).map((cells, index) => ({
        name: split ? `${column.name}, ${at(groups, index).label}` : column.name,
        values: cells.map(measureOf(column, how).of),
      }));
    });
    const names = series.map(({ name }) => name);
    const measured = [measureOf(columns[0], how).name, ...columns.slice(1).map(({ name }) => name)].join(
      ", ",
    );
    return {
      title: measured + by(along.column, split),
      legend: names,
      figures: along.figures(
        names,
        series.map(({ values }) => values),
      ),
      option: {
        grid: gridOf(input.size, true),
        tooltip: { trigger: "axis" },
        xAxis: along.xAxis,
        yAxis: axis(input.look, "value", measured, { scale: true }),
        series: series.map(({ name, values }, index) =>
          lineOf(name, input.look.color(index), along.points(values), input.choice("curve")),
        ),
      },
    };
  },
};

export const timePlot: ChartKind = {
  type: "time_plot",
  label: "Time plot",
  icon: CalendarClock,
  roles: [{ ...ALONG, label: "Time" }, COUNT_OR_VALUE, { ...COLOR, blank: true }],
  settings: [AGGREGATION, UNIT],
  draw(input) {
    const { look, size } = input;
    const drawing = lines(input, 400, "filled");
    const grid = gridOf(size, (drawing.legend?.length ?? 0) > 1);
    const slider = {
      type: "slider",
      height: 22,
      bottom: grid.bottom,
      showDetail: false,
      brushSelect: false,
      borderColor: look.line,
      handleStyle: { color: look.surface, borderColor: look.muted },
      fillerColor: `${look.color(0)}18`,
    };
    return {
      ...drawing,
      option: {
        ...drawing.option,
        grid: { ...grid, bottom: grid.bottom + 36 },
        dataZoom: [{ type: "inside" }, slider],
      },
    };
  },
};

export const dualAxis: ChartKind = {
  type: "dual_axis",
  label: "Dual axis",
  icon: ChartNoAxesCombined,
  roles: [
    ALONG,
    { ...COUNT_OR_VALUE, label: "Bars, on the left" },
    { key: "right", label: "Line, on the right", use: "measure" },
  ],
  settings: [
    { ...AGGREGATION, label: "Aggregation of the bars" },
    { ...AGGREGATION, key: "rightAggregation", label: "Aggregation of the line", needs: ["right"] },
    UNIT,
  ],
  draw(input) {
    const { look } = input;
    const along = stopsOf(input, 60);
    const sides = [chosenMeasure(input), measureOf(input.one("right"), input.choice("rightAggregation"))];
    const names = sides.map(({ name }) => name);
    const values = sides.map((side) => along.stops.map(({ rows }) => side.of(rows)));
    const points = (side: number) => at(values, side).map((value, row) => ({ value: [row, value], row }));
    return {
      title: names.join(" and ") + by(along.column),
      legend: names,
      figures: along.figures(names, values),
      option: {
        grid: gridOf(input.size, true),
        tooltip: { trigger: "axis" },
        xAxis: along.categories,
        yAxis: names.map((name, side) =>
          axis(look, "value", name, {
            alignTicks: side === 1,
            axisLine: { show: true, onZero: false, lineStyle: { color: look.color(side), width: 2 } },
          }),
        ),
        series: [
          {
            type: "bar",
            name: names[0],
            data: points(0),
            barMaxWidth: 64,
            itemStyle: { color: look.color(0), opacity: 0.45, borderRadius: 2 },
          },
          { ...lineOf(at(names, 1), look.color(1), points(1), "straight"), yAxisIndex: 1 },
        ],
      },
    };
  },
};

const PRICES = ["open", "close", "low", "high"] as const;

export const candlestick: ChartKind = {
  type: "candlestick",
  label: "Candlestick",
  icon: ChartCandlestick,
  roles: [
    ALONG,
    { ...VALUE, label: "Close" },
    ...["Open", "Low", "High"].map((label): Role => ({
      key: label.toLowerCase(),
      label,
      use: "measure",
      none: "From the same column",
      blank: true,
    })),
  ],
  settings: [UNIT],
  draw(input) {
    const { look } = input;
    const along = stopsOf(input, 60);
    const close = input.one("value");
    const candles = along.stops.map(({ rows }) => {
      const inOrder =
        along.column.kind === "text"
          ? rows
          : rows.toSorted((a, b) => numberAt(along.column, a) - numberAt(along.column, b));
      const of = (role: string) => numbersOf(input.maybe(role) ?? close, inOrder);
      return [of("open")[0], of("value").at(-1), min(of("low")), max(of("high"))].map(
        (price) => price ?? null,
      );
    });
    const [rising, falling] = [look.color(2), look.color(3)];
    input.note("Each candle runs from the first value to the last, and is hollow if it rose.");
    return {
      title: close.name + by(along.column),
      figures: along.figures(
        [...PRICES],
        PRICES.map((_, index) => candles.map((candle) => at(candle, index))),
      ),
      option: {
        grid: gridOf(input.size),
        tooltip: { trigger: "axis" },
        xAxis: along.categories,
        yAxis: axis(look, "value", close.name, { scale: true }),
        series: {
          type: "candlestick",
          barMaxWidth: 28,
          itemStyle: {
            color: look.surface,
            borderColor: rising,
            color0: falling,
            borderColor0: falling,
            borderWidth: 1.5,
          },
          data: candles.map((candle, row) => ({ value: candle.map((price) => price ?? "-"), row })),
        },
      },
    };
  },
};

export const themeRiver: ChartKind = {
  type: "theme_river",
  label: "Theme river",
  icon: Waves,
  roles: [ALONG, { key: "color", label: "Streams", use: "category" }, { ...COUNT_OR_VALUE, label: "Sum of" }],
  settings: [UNIT],
  draw(input) {
    const along = stopsOf(input, 60);
    const measure = measureOf(input.maybe("value"), "sum");
    const series = seriesOf(input, measure.name);
    const values = crossed(series, along.stops).map((cells) => cells.map((rows) => measure.of(rows) ?? 0));
    if (values.flat().some((value) => value < 0)) {
      throw new Unfit("A river cannot show sums below zero. Choose another value, or a multi-series chart.");
    }
    // The streams lie on an unseen bed, which centres them.
    const bed = along.stops.map((_, stop) => -sum(values, (stream) => stream[stop]) / 2);
    const depth = -(min(bed) ?? 0) * 1.05 || 1;
    const layer = {
      type: "line",
      stack: "river",
      stackStrategy: "all",
      smooth: 0.4,
      smoothMonotone: "x",
      symbol: "none",
      lineStyle: { width: 0 },
    };
    return {
      title: measure.name + by(along.column, input.one("color")),
      fixedLegend: true,
      legend: labelsOf(series),
      figures: along.figures(labelsOf(series), values),
      option: {
        grid: gridOf(input.size, true),
        tooltip: { trigger: "axis" },
        xAxis: along.xAxis,
        yAxis: { type: "value", show: false, min: -depth, max: depth },
        series: [
          { ...layer, data: along.points(bed) },
          ...series.map(({ label, color }, index) => ({
            ...layer,
            name: label,
            itemStyle: { color },
            areaStyle: { opacity: 0.88 },
            data: along.points(at(values, index)),
          })),
        ],
      },
    };
  },
};
