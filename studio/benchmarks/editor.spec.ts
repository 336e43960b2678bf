import type { Page } from "@playwright/test";
import { editorOf, openDraft, uploaded } from "../tests/editor";
import { orders } from "../tests/shop";
import { expect, test, unique } from "../tests/studio";

const ROUNDS = Number(process.env.ROUNDS ?? 20);
const WARM_UP = 5;
const MOST_MILLISECONDS = 200;
/** Two frames of a 60 Hz screen. */
const SLOW_FRAME = 34;

const quantile = (values: number[], share: number) =>
  values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1] ?? NaN;

const summary = (values: number[]) =>
  [0.5, 0.95, 1]
    .map((share, index) => `${["median", "95%", "worst"][index]} ${quantile(values, share).toFixed(0)} ms`)
    .join(", ");

/** The time from the next click to the frame after the one in which the grid shows a new answer. */
function nextPaint(page: Page) {
  return page.evaluateHandle(() => ({
    took: new Promise<number>((resolve) => {
      const grid = document.querySelector("[role=grid]") as HTMLElement;
      const watch = ({ timeStamp }: Event) =>
        new MutationObserver((_changes, observer) => {
          if (grid.ariaBusy === "true") return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        }).observe(grid, { attributeFilter: ["aria-busy"] });
      addEventListener("click", watch, { once: true, capture: true });
    }),
  }));
}

test("paints a step on a full sample within 200 ms", async ({ page }) => {
  const editor = editorOf(page);
  await openDraft(
    page,
    unique("full"),
    `source: {file: ${await uploaded(page, "orders.csv", orders(12_000))}}\n`,
  );
  await expect(page.getByText("Sample: 10,000 first rows")).toBeVisible();

  // Each step is applied without a preview, and is new to the server, so that no cache has its result.
  const times: number[] = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const id = String(1001 + round);
    await editor.cell(id).click();
    const button = editor.panel.getByRole("button", { name: new RegExp(`at once: Remove rows with.*${id}`) });
    await button.hover();
    await editor.saved();
    const paint = await nextPaint(page);
    await button.click();
    times.push(await paint.evaluate(({ took }) => took));
    await expect(editor.cell(id)).toBeHidden();
  }

  const measured = times.slice(WARM_UP);
  console.log(
    `Step applied and painted, ${ROUNDS} times: ${summary(measured)}; the very first ${times[0]?.toFixed(0)} ms`,
  );
  expect(quantile(measured, 0.95)).toBeLessThan(MOST_MILLISECONDS);
});

test("scrolls a file of 500 columns smoothly", async ({ page }) => {
  const editor = editorOf(page);
  const line = (cell: (column: number) => string | number) =>
    Array.from({ length: 500 }, (_, column) => cell(column)).join(",");
  const rows = Array.from({ length: 1000 }, (_, row) => line((column) => (row * 31 + column * column) % 97));
  await openDraft(
    page,
    unique("wide"),
    `source: {file: ${await uploaded(page, "wide.csv", [line((column) => `c${column}`), ...rows].join("\n"))}}\n`,
  );
  await expect(editor.header("c0").getByRole("img")).toBeVisible();

  for (const [way, across, down] of [
    ["across", 40, 0],
    ["down", 0, 25],
  ] as const) {
    const { frames, blank } = await editor.grid.evaluate(
      async (grid, { across, down, count }) => {
        const frames: number[] = [];
        let blank = 0;
        for (let last = await new Promise(requestAnimationFrame); frames.length < count;) {
          grid.scrollBy(across, down);
          const now = await new Promise(requestAnimationFrame);
          frames.push(now - last);
          last = now;
          blank += Number(grid.querySelector("[role=gridcell]:empty") !== null);
        }
        return { frames, blank };
      },
      { across, down, count: 15 * ROUNDS },
    );
    console.log(
      `Scrolling ${way}, ${frames.length} frames: ${summary(frames)}; ${blank} with cells still to load`,
    );
    expect.soft(quantile(frames, 0.95)).toBeLessThan(SLOW_FRAME);
  }
});
