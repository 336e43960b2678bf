import { Digits, type Flow, moved } from "@/features/editor/draft/flow";
import { merge } from "@/features/editor/draft/merge";
import { editFlow, readFlow, writeYaml } from "@/features/editor/draft/yaml";
import { uploaded } from "./editor";
import { expect, test } from "./studio";

const TEXT = `# What it is for.
name: orders
source: {file: a.csv}
steps:
  # Why the default is this.
  - {op: fill_missing, column: code, value: 007}
  - op: clip
    column: price
    max: 1.50 # agreed
  - {op: filter, keep: 'id != 9007199254740993'}
`;

test("leaves alone what an edit does not touch", () => {
  const changed = (change: (steps: Flow["steps"]) => Flow["steps"]) =>
    editFlow(TEXT, (flow) => ({ ...flow, steps: change(flow.steps) }));

  expect(changed((steps) => steps)).toBe(TEXT);
  expect(changed((steps) => steps.with(1, { ...steps[1], column: "cost" }))).toBe(
    TEXT.replace("price", "cost"),
  );
  expect(changed((steps) => moved(moved(steps, 0, 2), 2, 0))).toBe(TEXT);
  expect(changed((steps) => [...steps, { op: "clip", min: new Digits("0.10") }])).toBe(
    `${TEXT}  - {op: clip, min: 0.10}\n`,
  );
});

test("takes text that is not a flow for unreadable", () => {
  expect(["", "a: [", "- 1", "a: &x [*x]", "a: *nowhere"].map(readFlow)).toEqual([
    null,
    null,
    null,
    null,
    null,
  ]);
});

test("writes any text so that the server reads the same", async ({ page }) => {
  const pieces = [
    "null",
    "true",
    "1.50",
    "007",
    " ",
    ": ",
    " #",
    ",",
    "]",
    "{",
    "'",
    '"',
    "\\",
    "\n",
    "\t",
    "-",
    "?",
    "*",
    "&",
    "!",
    "é",
    "😀",
    "\u0085",
    "\u0092",
    "\u00a0",
    "\u2028",
    "\ufeff",
    "a",
  ];
  let seed = 3;
  const piece = () => pieces[(seed = (seed * 48_271) % 2_147_483_647) % pieces.length] ?? "";
  const texts = [
    ...pieces,
    "a\nb",
    "a\n b\n\n",
    ...Array.from({ length: 60 }, () => piece() + piece() + piece()),
  ];
  const file = await uploaded(page, "numbers.csv", ["n", ...texts.map((_, index) => `n${index}`)].join("\n"));
  const steps = texts.map((text, index) => ({
    op: "standardize",
    column: "n",
    values: { [`n${index}`]: text },
  }));
  const flow = writeYaml({ name: "texts", source: { file }, steps });

  const answer = await page.request.post("/api/projects/default/editor/preview", {
    data: {
      view: { flow, steps: steps.length, sample: "first", take: 0 },
      window: { show: "kept", row: 0, rows: 200, column: 0, columns: 1 },
    },
  });

  expect(readFlow(flow)?.steps).toEqual(steps);
  const { problems, grid } = await answer.json();
  expect(problems).toEqual([]);
  expect(grid.window.map((row: { cells: string[] }) => row.cells[0])).toEqual(texts);
});

test("merges edits of different parts, and a save whose answer was lost", () => {
  const content = (flow: string, extras = {}) => ({ flow, extras });
  const [first, second] = ["  - {op: trim}\n", "  - {op: sort}\n"];

  expect(
    merge(
      content(TEXT),
      content(TEXT + first, { charts: [1] }),
      content(TEXT.replace("a.csv", "b.csv"), { canvas: 2 }),
    ),
  ).toEqual(content(TEXT.replace("a.csv", "b.csv") + first, { charts: [1], canvas: 2 }));
  expect(merge(content(TEXT), content(TEXT + first + second), content(TEXT + first))?.flow).toBe(
    TEXT + first + second,
  );
  expect(merge(content(TEXT), content(TEXT, { charts: [1] }), content(TEXT, { charts: [2] }))).toBeNull();
});
