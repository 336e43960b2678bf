import {
  ascending,
  deviation,
  fsum,
  max,
  median,
  min,
  quantileSorted,
  range,
  ticks,
  tickStep,
} from "d3-array";
import { probit } from "simple-statistics";
import { at } from "../data";

export const sorted = (values: number[]) => values.toSorted(ascending);

/** Interpolates linearly, as profiles and R's type 7 do. */
const quantile = (inOrder: number[], share: number) => quantileSorted(inOrder, share) as number;

export const mean = (values: number[]) => fsum(values) / values.length;

export const AGGREGATIONS = { mean, sum: fsum, median, minimum: min, maximum: max } satisfies Record<
  string,
  (values: number[]) => number | undefined
>;

export type Aggregation = keyof typeof AGGREGATIONS;

/** Null where there is nothing to aggregate, so that a gap is not drawn as zero. */
export function aggregate(how: Aggregation, values: number[]): number | null {
  const apply: (values: number[]) => number | undefined = AGGREGATIONS[how];
  return values.length === 0 ? null : (apply(values) ?? null);
}

export interface Box {
  low: number;
  q1: number;
  median: number;
  q3: number;
  high: number;
  outliers: number[];
}

/** Tukey's box: whiskers end at the last values within 1.5 interquartile ranges of the quartiles. */
export function boxOf(values: number[]): Box {
  const inOrder = sorted(values);
  const [q1, q3] = [quantile(inOrder, 0.25), quantile(inOrder, 0.75)];
  const reach = 1.5 * (q3 - q1);
  const isInside = (value: number) => value >= q1 - reach && value <= q3 + reach;
  return {
    low: Math.min(q1, inOrder.find(isInside) ?? q1),
    q1,
    median: quantile(inOrder, 0.5),
    q3,
    high: Math.max(q3, inOrder.findLast(isInside) ?? q3),
    outliers: inOrder.filter((value) => !isInside(value)),
  };
}

/** Round bounds of about so many bins. A bin has its lower bound but not its upper one. */
export function boundsOf(values: number[], count: number): number[] {
  const [least, most] = [min(values) ?? 0, max(values) ?? 0];
  const whole = values.every(Number.isInteger);
  const step = least === most ? 1 : Math.max(tickStep(least, most, count), whole ? 1 : 0);
  const [from, to] = [least - step, most + 1.5 * step];
  const round = ticks(from, to, (to - from) / step);
  const bounds = round.slice(
    round.findLastIndex((bound) => bound <= least),
    round.findIndex((bound) => bound > most) + 1,
  );
  // Numbers can lie too close for round ones to come between them.
  return bounds.length > 1 ? bounds : [least, most + Math.abs(most) * 1e-15 + Number.MIN_VALUE];
}

const INVERSES = {
  normal: probit,
  uniform: (share: number) => share,
  exponential: (share: number) => -Math.log(1 - share),
};

export type Distribution = keyof typeof INVERSES;

/** Each value against where the distribution would put it, as R's qqnorm, and qqline's line. */
export function quantilePairs(values: number[], distribution: Distribution) {
  const inverse = INVERSES[distribution];
  const observed = sorted(values);
  const offset = values.length <= 10 ? 3 / 8 : 1 / 2;
  const expected = observed.map((_, rank) => inverse((rank + 1 - offset) / (values.length + 1 - 2 * offset)));
  const slope = (quantile(observed, 0.75) - quantile(observed, 0.25)) / (inverse(0.75) - inverse(0.25));
  return { expected, observed, slope, intercept: quantile(observed, 0.25) - slope * inverse(0.25) };
}

/** The share of Student's t between -t and t. For whole degrees of freedom it is a finite series. */
function studentWithin(t: number, freedom: number): number {
  const angle = Math.atan(t / Math.sqrt(freedom));
  const odd = freedom % 2;
  let term = odd ? Math.cos(angle) : 1;
  let series = 0;
  for (let power = odd; power <= freedom - 2; power += 2) {
    series += term;
    term *= (Math.cos(angle) ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (angle + Math.sin(angle) * series) : Math.sin(angle) * series;
}

function student95(freedom: number): number {
  let [low, high] = [1.9, 13];
  while (high - low > 1e-9) {
    const middle = (low + high) / 2;
    if (studentWithin(middle, freedom) < 0.95) low = middle;
    else high = middle;
  }
  return low;
}

export type Spread = "95% confidence" | "standard error" | "standard deviation";

/** How far an error bar reaches from the mean. One value has no spread. */
export function marginOf(values: number[], spread: Spread): number | null {
  const stddev = deviation(values);
  if (stddev === undefined) return null;
  if (spread === "standard deviation") return stddev;
  return (
    (stddev / Math.sqrt(values.length)) * (spread === "standard error" ? 1 : student95(values.length - 1))
  );
}

/** Pearson's coefficient over the rows where both have a number; null if either does not vary there. */
export function correlation(left: (number | null)[], right: (number | null)[]): number | null {
  const rows = range(left.length).filter((row) => left[row] != null && right[row] != null);
  const [xs, ys] = [left, right].map((side) => standardized(rows.map((row) => side[row] as number))) as [
    number[],
    number[],
  ];
  if (rows.length < 3 || !xs.some(Boolean) || !ys.some(Boolean)) return null;
  return Math.max(-1, Math.min(1, fsum(xs, (x, index) => x * at(ys, index)) / (rows.length - 1)));
}

/** With mean 0 and deviation 1, or all 0 if they are the same. */
export function standardized(values: number[]): number[] {
  const [centre, scale] = [mean(values), deviation(values)];
  return values.map((value) => (scale ? (value - centre) / scale : 0));
}

/** Columns of numbers as points, each column with the same weight. */
export function pointsOf(columns: number[][]): number[][] {
  const scaled = columns.map(standardized);
  return range(scaled[0]?.length ?? 0).map((row) => scaled.map((column) => at(column, row)));
}

/** The span without values that are both among the outer 0.5% and over 3 interquartile ranges out. */
export function usualSpan(values: number[]): [number, number] {
  const inOrder = sorted(values);
  const [q1, q3] = [quantile(inOrder, 0.25), quantile(inOrder, 0.75)];
  const few = Math.floor(values.length / 200);
  return [
    Math.min(at(inOrder, few), q1 - 3 * (q3 - q1)),
    Math.max(at(inOrder, values.length - 1 - few), q3 + 3 * (q3 - q1)),
  ];
}
