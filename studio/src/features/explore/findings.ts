import type { Schemas } from "@/api/client";
import { ExactNumber } from "@/api/exact";
import { type Dataset, datasetOf, numbersOf } from "../charts/data";
import { type Coefficients, coefficientsOf } from "../charts/kinds/matrices";
import { type Box, boxOf } from "../charts/statistics/summaries";
import { columnOf, type Report } from "../profile/figures";

/** What the views of Explore are drawn from. */
export interface Findings {
  report: Report;
  /** The rows that the scatter matrix shows. */
  data: Dataset;
  box: (name: string) => Box | undefined;
  coefficients: (names: string[]) => Coefficients;
  /** What the boxes leave out. */
  boxNote?: string;
}

export function ofSample(report: Report, data: Dataset): Findings {
  const column = (name: string) =>
    data.columns.filter((each) => each.name === name && each.kind === "number");
  return {
    report,
    data,
    box: (name) => column(name).map((each) => boxOf(numbersOf(each)))[0],
    coefficients: (names) => coefficientsOf(names.flatMap(column)),
  };
}

const isNumber = (value: unknown) => typeof value === "number" || value instanceof ExactNumber;

/** A job keeps figures of all rows, and only a few of the rows themselves. */
export function ofJob({ profile: report, sample }: Schemas["ProfileResult"]): Findings {
  const numeric = report.columns.filter(({ median }) => isNumber(median));
  const data = datasetOf(
    numeric.map(({ name }) => {
      const numbers = sample.map((row) => {
        const value =
          name in row
            ? row[name]
            : name.split(".").reduce<unknown>((inner, key) => (inner as typeof row | null)?.[key], row);
        return isNumber(value) ? Number(value) : null;
      });
      return { name, kind: "number", numbers, texts: numbers.map((value) => value?.toString() ?? null) };
    }),
  );
  return {
    report,
    data,
    boxNote: "Whiskers reach 1.5 interquartile ranges at most; only the furthest outliers are drawn.",
    box(name) {
      const column = columnOf(report, name);
      if (!column?.outliers) return undefined;
      const { lower_fence, upper_fence, examples } = column.outliers;
      return {
        low: Math.max(Number(column.min), lower_fence),
        q1: Number(column.q1),
        median: Number(column.median),
        q3: Number(column.q3),
        high: Math.min(Number(column.max), upper_fence),
        outliers: examples.map(Number),
      };
    },
    coefficients: (names) =>
      names.map((one) =>
        names.map((other) => {
          if (one === other) return columnOf(report, one)?.stddev ? 1 : null;
          const pair = report.correlations.find(
            ({ left, right }) => (left === one && right === other) || (left === other && right === one),
          );
          return pair?.coefficient ?? null;
        }),
      ),
  };
}
