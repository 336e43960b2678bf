import type { Schemas } from "@/api/client";
import { ExactNumber } from "@/api/exact";
import { formatCount, formatShare } from "@/ui/format";

export type Report = Schemas["ProfileReport"];
export type ColumnProfile = Schemas["ColumnProfile"];

const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
// Four digits may be a year.
const large = new Intl.NumberFormat("en", { maximumFractionDigits: 2, useGrouping: "min2" });

/** A computed number, with as many digits as people compare. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-5)) return value.toExponential(3);
  return (size >= 100 ? large : small).format(value);
}

/** A value of the data, unrounded and without separators, as it may be a year or a code. */
export const formatValue = (value: unknown) =>
  value === ""
    ? "(empty)"
    : typeof value === "object" && !(value instanceof ExactNumber)
      ? JSON.stringify(value)
      : String(value);

export const rowsOf = (column: ColumnProfile) => column.values + column.nulls;

const rounded = (value: unknown) =>
  typeof value === "number" && Math.abs(value) < 1e15 ? formatNumber(value) : formatValue(value);
const maybe = <T>(value: T | null | undefined, format: (value: T) => string) =>
  value == null ? null : format(value);
const part = (count: number, total: number) => `${formatCount(count)} (${formatShare(count, total)})`;

/** By their names in the API. A figure is null where the column has none. */
export const FIGURES = {
  type: ["Type", (column) => column.type],
  meaning: ["Meaning", (column) => column.meaning?.replaceAll("_", " ") ?? null],
  valid_proportion: ["Valid", (column) => maybe(column.valid_proportion, (share) => formatShare(share, 1))],
  values: ["Values", (column) => formatCount(column.values)],
  nulls: ["Missing", (column) => part(column.nulls, rowsOf(column))],
  distinct: ["Distinct", (column) => formatCount(column.distinct)],
  unique: ["Seen once", (column) => formatCount(column.unique)],
  non_finite: ["NaN or infinite", (column) => (column.non_finite ? formatCount(column.non_finite) : null)],
  min: ["Minimum", (column) => maybe(column.min, formatValue)],
  q1: ["First quartile", (column) => maybe(column.q1, rounded)],
  median: ["Median", (column) => maybe(column.median, rounded)],
  q3: ["Third quartile", (column) => maybe(column.q3, rounded)],
  max: ["Maximum", (column) => maybe(column.max, formatValue)],
  mean: ["Mean", (column) => maybe(column.mean, formatNumber)],
  stddev: ["Standard deviation", (column) => maybe(column.stddev, formatNumber)],
  variance: ["Variance", (column) => maybe(column.variance, formatNumber)],
  coefficient_of_variation: [
    "Coefficient of variation",
    (column) => maybe(column.coefficient_of_variation, (percent) => `${formatNumber(percent)}%`),
  ],
  iqr: ["Interquartile range", (column) => maybe(column.iqr, formatNumber)],
  skewness: ["Skewness", (column) => maybe(column.skewness, formatNumber)],
  kurtosis: ["Excess kurtosis", (column) => maybe(column.kurtosis, formatNumber)],
  outliers: [
    "Outliers",
    (column) => maybe(column.outliers, (far) => part(far.below + far.above, column.values)),
  ],
  lengths: [
    "Length",
    (column) => maybe(column.lengths, ({ min, max, mean }) => `${min} to ${max}, mean ${formatNumber(mean)}`),
  ],
} satisfies Record<string, [label: string, read: (column: ColumnProfile) => string | null]>;

export type FigureName = keyof typeof FIGURES;

/** An estimate is marked with ~. */
export function figureOf(column: ColumnProfile, name: FigureName): string | null {
  const text = FIGURES[name][1](column);
  return text !== null && column.approximate.includes(name) ? `~${text}` : text;
}

export const columnOf = (report: Report | undefined, name: string) =>
  report?.columns.find((column) => column.name === name);
