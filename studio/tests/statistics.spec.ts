import { range, sum } from "d3-array";
import { randomLcg, randomNormal } from "d3-random";
import { csvOf } from "@/features/charts/csv";
import { at, type Column, datasetOf, thinned } from "@/features/charts/data";
import { cluster, squaredDistance } from "@/features/charts/statistics/clustering";
import { binsOf, crossed, groupsOf, periodsOf } from "@/features/charts/statistics/groups";
import {
  aggregate,
  boundsOf,
  boxOf,
  correlation,
  marginOf,
  quantilePairs,
  usualSpan,
} from "@/features/charts/statistics/summaries";
import { embed, neighbourhood } from "@/features/charts/statistics/tsne";
import { expect, test } from "./studio";

function columnOf(kind: Column["kind"], values: (string | number | null)[]): Column {
  const texts = values.map((value) => value?.toString() ?? null);
  const numbers =
    kind === "text"
      ? []
      : texts.map((text) => (text === null ? null : kind === "time" ? Date.parse(text) : Number(text)));
  return at(datasetOf([{ name: "c", kind, texts, numbers }]).columns, 0);
}

const near = (values: number[], digits = 5) => values.map((value) => expect.closeTo(value, digits));

test("ends a box's whiskers at the last values within the fences", () => {
  expect(boxOf([100, ...range(1, 10)])).toEqual({
    low: 1,
    q1: 3.25,
    median: 5.5,
    q3: 7.75,
    high: 9,
    outliers: [100],
  });
  expect(boxOf([4])).toEqual({ low: 4, q1: 4, median: 4, q3: 4, high: 4, outliers: [] });
});

test("calls a value extreme only if it is both rare and far out", () => {
  expect(usualSpan([...range(400), 1e6])).toEqual([-500, 900]);
  expect(usualSpan([...range(10), 1e6])[1]).toBe(1e6);
});

test("pairs values with the quantiles of a distribution", () => {
  const { expected, observed, slope, intercept } = quantilePairs([5, 1, 4, 2, 3], "normal");
  expect(observed).toEqual([1, 2, 3, 4, 5]);
  expect(expected).toEqual(near([-1.1797611, -0.4972006, 0, 0.4972006, 1.1797611]));
  expect([slope, intercept]).toEqual(near([1 / 0.6744898, 3]));
  expect(quantilePairs(range(20), "normal").expected[0]).toBeCloseTo(-1.959964, 5);
  expect(quantilePairs(range(10_000), "normal").expected[0]).toBeCloseTo(-3.890592, 3);
  expect(quantilePairs(range(20), "exponential").expected.at(-1)).toBeCloseTo(Math.log(40), 9);
});

test("takes a mean's confidence interval from Student's t", () => {
  const factor = (size: number) =>
    (marginOf(range(size), "95% confidence") ?? 0) / (marginOf(range(size), "standard error") ?? 1);
  expect([2, 3, 5, 6, 30, 1001].map(factor)).toEqual(
    near([12.7062, 4.3027, 2.7764, 2.5706, 2.0452, 1.9623], 3),
  );
  expect(marginOf([1, 3], "standard deviation")).toBeCloseTo(Math.SQRT2);
  expect(marginOf([1], "standard error")).toBeNull();
});

test("correlates over the rows that have both numbers", () => {
  expect(correlation([1, 2, 3, 4, null], [1, 3, 2, 4, 99])).toBeCloseTo(0.8, 12);
  expect(correlation([1e9 + 1, 1e9 + 2, 1e9 + 3], [3, 2, 1])).toBeCloseTo(-1, 12);
  expect(correlation([0.1, 0.1, 0.1], [1, 2, 3])).toBeNull();
});

test("gives no aggregate of nothing, and loses no digits in a sum", () => {
  expect(aggregate("sum", [])).toBeNull();
  expect(aggregate("sum", [1e16, 1, -1e16])).toBe(1);
  expect(aggregate("median", [10, 9, 1, 2])).toBe(5.5);
});

test("puts every number in one bin, and every row in one group", () => {
  const random = randomLcg(3);
  for (let trial = 0; trial < 120; trial++) {
    const [scale, shift] = [10 ** Math.floor(random() * 16 - 8), trial % 3 ? 0 : -5];
    const values = range(1 + (trial % 40)).map(
      () => (Math.round(random() * (trial % 2 ? 10 : 1000)) + shift) * scale,
    );
    const bounds = boundsOf(values, 4 + (trial % 50));
    const inside = binsOf(columnOf("number", values), bounds).flatMap(({ rows }, bin) =>
      rows.filter((row) => at(values, row) >= at(bounds, bin) && at(values, row) < at(bounds, bin + 1)),
    );
    expect(inside.length, `${values} in ${bounds}`).toBe(values.length);
    const groups = groupsOf(columnOf(trial % 4 ? "number" : "text", [...values, null]), 2 + (trial % 9));
    expect(groups.flatMap(({ rows }) => rows).sort((a, b) => a - b)).toEqual(range(values.length + 1));
  }
  expect(boundsOf([1, 2, 3], 50)).toEqual([1, 2, 3, 4]);
  expect(boundsOf([0.1, 0.3], 2)).toEqual([0.1, 0.2, 0.3, 0.4]);
});

test("keeps rare and missing values as groups of their own", () => {
  const groups = groupsOf(columnOf("text", ["b", "a", "a", "c", null, "d"]), 2);
  expect(groups.map(({ label, rows }) => [label, rows])).toEqual([
    ["a", [1, 2]],
    ["(3 others)", [0, 3, 5]],
    ["(missing)", [4]],
  ]);
  expect(crossed(groups, groupsOf(columnOf("number", [1, 1, 2, 2, 2, 2]), 5))).toEqual([
    [[1], [2]],
    [[0], [3, 5]],
    [[], [4]],
  ]);
});

test("counts empty periods too, and widens periods that would be too many", () => {
  const dates = columnOf("time", ["2024-02-28", "2024-03-01", null, "2024-03-01"]);
  expect(periodsOf(dates, "second", 100).groups.map(({ label, rows }) => [label, rows.length])).toEqual([
    ["2024-02-28", 1],
    ["2024-02-29", 0],
    ["2024-03-01", 2],
  ]);
  expect(periodsOf(columnOf("time", ["2020-01-01T10:00Z", "2024-01-01T10:00Z"]), "hour", 100).unit).toBe(
    "month",
  );
});

test("clusters by each linkage, with neighbours side by side", () => {
  const places = [10, 0, 4, 1];
  const distances = places.map((one) => places.map((other) => Math.abs(one - other)));
  const heights = (linkage: "average" | "complete" | "single") =>
    cluster(distances, linkage).merges.map(({ height }) => height);
  expect(heights("single")).toEqual([1, 3, 6]);
  expect(heights("complete")).toEqual([1, 4, 10]);
  expect(heights("average")).toEqual(near([1, 3.5, 25 / 3]));
  const { leaves, merges } = cluster(distances, "average");
  expect(Math.abs(leaves.indexOf(1) - leaves.indexOf(3))).toBe(1);
  expect(merges[0]?.position).toBe((leaves.indexOf(1) + leaves.indexOf(3)) / 2);
});

test("gives each point of t-SNE as many neighbours as the perplexity says", () => {
  const shares = neighbourhood(
    range(100).map((index) => index ** 2),
    0,
    15,
  );
  expect([shares[0], sum(shares)]).toEqual(near([0, 1]));
  expect(Math.exp(-sum(shares, (share) => (share ? share * Math.log(share) : 0)))).toBeCloseTo(15, 1);
});

test("keeps clusters apart in t-SNE, the same way for the same seed", () => {
  const noise = randomNormal.source(randomLcg(5))();
  const points = range(90).map((index) => range(8).map((axis) => noise() + (axis === index % 3 ? 9 : 0)));
  const places = embed({ points, perplexity: 10, seed: 1 });
  const nearest = places.map((place, self) =>
    at(
      range(90)
        .filter((other) => other !== self)
        .sort((a, b) => squaredDistance(place, at(places, a)) - squaredDistance(place, at(places, b))),
      0,
    ),
  );
  expect(nearest.map((other) => other % 3)).toEqual(range(90).map((index) => index % 3));
  expect(embed({ points, perplexity: 10, seed: 1 })).toEqual(places);
  expect(embed({ points, perplexity: 10, seed: 2 })).not.toEqual(places);
  expect(
    embed({ points: range(6).map(() => [1, 1]), perplexity: 30, seed: 1 })
      .flat()
      .every(Number.isFinite),
  ).toBe(true);
});

test("thins rows the same way each time, from all over", () => {
  const kept = thinned(range(1000), 100);
  expect(kept).toHaveLength(100);
  expect(kept).toEqual(thinned(range(1000), 100));
  expect(kept.filter((row) => row >= 500).length).toBeGreaterThan(30);
});

test("exports text that a spreadsheet will not run", () => {
  expect(
    csvOf({
      header: ["a,b", "n"],
      rows: [
        ["=1+1", -1],
        ['say "hi"', null],
        ["-5", 0.5],
      ],
    }),
  ).toBe(`"a,b",n\n'=1+1,-1\n"say ""hi""",\n-5,0.5\n`);
});
