import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { mean, range, rollup } from "d3-array";
import { csv, editorOf, openDraft, uploaded } from "./editor";
import { flights, textOf } from "./flights";
import { expect, inspect, test, unique } from "./studio";

const TYPES = [
  "Bar",
  "Line",
  "Multi-series",
  "Dual axis",
  "Time plot",
  "Pie",
  "Histogram",
  "Box plot",
  "Error bar",
  "Q-Q",
  "Scatter",
  "Bubble",
  "Scatter matrix",
  "Heat map",
  "Correlation matrix",
  "Dendrogram",
  "Parallel coordinates",
  "Radar",
  "Population pyramid",
  "Candlestick",
  "Theme river",
  "Treemap",
  "Sunburst",
  "Circle packing",
  "Tree",
  "Relationship graph",
  "Word cloud",
  "Map",
  "3D scatter",
  "t-SNE",
];

const tab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Views of the draft" }).getByRole("link", { name }).click();
const plots = (page: Page) => page.locator("[aria-busy=false] > [role=img]");
const count = (rows: number) => rows.toLocaleString("en");

/** Text, axes and outlines are grey, so only marks of data count. */
const coloredPixels = (plot: Locator) =>
  plot.evaluate((element) => {
    let colored = 0;
    for (const canvas of element.querySelectorAll("canvas")) {
      const { data = [] } =
        canvas.getContext("2d")?.getImageData(0, 60, canvas.width, canvas.height - 110) ?? {};
      for (let at = 0; at < data.length; at += 4) {
        const [red = 0, green = 0, blue = 0] = [data[at], data[at + 1], data[at + 2]];
        if (Math.max(red, green, blue) - Math.min(red, green, blue) > 50) colored++;
      }
    }
    return colored;
  });

async function drawn(page: Page, type: string) {
  await page
    .getByRole("region", { name: "New chart" })
    .getByRole("button", { name: type, exact: true })
    .click();
  await expect(plots(page), type).toBeVisible();
  await expect.poll(() => coloredPixels(plots(page)), type).toBeGreaterThan(300);
}

const leave = (page: Page) => page.getByRole("link", { name: "All charts" }).click();

async function exported(page: Page, format: RegExp) {
  await page.getByRole("button", { name: "Export" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: format }).click(),
  ]);
  return readFile(await download.path());
}

test("explores the flights and draws every type of chart", async ({ page }) => {
  test.setTimeout(600_000);
  const editor = editorOf(page);
  const all = flights();
  let sample = all;

  await test.step("upload the flights", async () => {
    await page.goto("/");
    await page.getByRole("link", { name: "Prepare", exact: true }).click();
    await page
      .getByLabel("Drop a file here to clean it")
      .setInputFiles(csv(`${unique("flights")}.csv`, textOf(all)));
    await page.getByRole("button", { name: "Start preparing" }).click();
    const size = await page.getByText(/rows × \d+ columns/).innerText();
    sample = all.slice(0, Number.parseInt(size.replace(",", "")));
    expect(sample.length).toBeLessThan(all.length);
  });

  await test.step("profile them, and add a suggested check", async () => {
    await tab(page, "Profile");
    const rows = page.getByRole("status", { name: "Rows profiled" });
    await expect(rows).toHaveText(`${count(sample.length)} rows`);
    await inspect(page, "profile");
    await page.getByRole("link", { name: "distance", exact: true }).click();
    const average = mean(sample, ({ distance }) => Number(distance)) ?? 0;
    await expect(page.getByText(String(Number(average.toFixed(2))), { exact: true })).toBeVisible();
    await page.getByRole("button", { name: /^Add: distance has a value/ }).click();
    await expect(editor.steps).toHaveCount(1);
    await expect(page.getByRole("button", { name: /^Added: distance has a value/ })).toBeDisabled();
    await inspect(page, "profile-column");
  });

  await test.step("explore the sample, then the complete data", async () => {
    await tab(page, "Explore");
    await page.getByRole("button", { name: "Remove flight" }).click();
    await page.getByLabel("Add a column").selectOption({ label: "air_time" });
    await page.getByLabel("Add a column").selectOption({ label: "carrier" });
    await expect(page.getByRole("img", { name: /^Histogram of/ })).toHaveCount(4);
    await expect(plots(page)).toHaveCount(4);
    await inspect(page, "explore");
    await plots(page).last().scrollIntoViewIfNeeded();
    if (process.env.SCREENSHOTS) await inspect(page, "explore-end");
    await page.getByRole("radio", { name: "Complete data" }).click();
    await page.getByRole("button", { name: "Run a profile job" }).click();
    await expect(page.getByText(`${count(all.length)} rows, profiled`)).toBeVisible({ timeout: 300_000 });
    await expect(plots(page)).toHaveCount(4);
    for (const plot of await plots(page).all()) expect(await coloredPixels(plot)).toBeGreaterThan(300);
    if (process.env.SCREENSHOTS) await inspect(page, "explore-complete");
  });

  await test.step("draw each type with one click", async () => {
    await tab(page, "Charts");
    await expect(page.getByRole("region", { name: "New chart" }).getByRole("button")).toHaveCount(
      TYPES.length,
    );
    await inspect(page, "charts");
    for (const type of TYPES) {
      await drawn(page, type);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/chart-${type.replaceAll(" ", "-")}.png` });
      await leave(page);
    }
  });

  await test.step("change one, find it saved, and export it", async () => {
    const saved = page.getByRole("region", { name: "Saved charts" }).getByRole("link");
    await expect(saved).toHaveCount(TYPES.length);
    await saved.first().click();
    await editor.panel.getByLabel("Category").selectOption({ label: "origin" });
    await editor.panel.getByLabel("Value").selectOption({ label: "distance" });
    await editor.panel.getByLabel("Aggregation").selectOption("sum");
    await editor.panel.getByLabel("Palette").selectOption("Warm");
    await editor.panel.getByLabel("Title", { exact: true }).fill("Miles flown");
    await expect(plots(page)).toHaveAccessibleName("Miles flown");
    await editor.saved();
    await page.reload();
    await expect(plots(page)).toHaveAccessibleName("Miles flown");
    await inspect(page, "chart");

    const miles = rollup(
      sample,
      (rows) => rows.reduce((sum, { distance }) => sum + Number(distance), 0),
      ({ origin }) => origin,
    );
    const lines = [...miles].sort((a, b) => b[1] - a[1]).map((line) => `${line.join(",")}\n`);
    expect(String(await exported(page, /\.csv/))).toBe(`origin,Sum of distance\n${lines.join("")}`);
    expect(String(await exported(page, /\.svg/))).toMatch(/^<svg[^]*#d9583b[^]*Miles flown/);
    const png = await exported(page, /\.png/);
    expect(png.toString("latin1", 1, 4)).toBe("PNG");
    expect(png.readUInt32BE(16)).toBe(2 * ((await plots(page).boundingBox())?.width ?? 0));
  });
});

test("shows cells as text in charts, their tooltips and their exports", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const column = "<b>who</b>";
  const rows = range(120).map((index) => ({
    [column]: index % 4 ? markup : ["=1+1", "__proto__", "{a|b}"][index % 3],
    country: ["FR", "Brazil", "USA", "côte d'ivoire", "Atlantis", "AUS"][index % 6],
    amount: index % 17,
  }));
  const name = unique("markup");
  await openDraft(page, name, `source: {file: ${await uploaded(page, `${name}.csv`, textOf(rows))}}`);
  const panel = editorOf(page).panel;
  const expectNoMarkup = () => expect(page.locator("img[src=x], b:text-is('who')")).toHaveCount(0);

  await tab(page, "Charts");
  // A tooltip of an axis, of an item, and of a shape that is laid out here; each at a share of the width.
  for (const [type, role, across] of [
    ["Bar", "Category", 0.2],
    ["Pie", "Category", 0.66],
    ["Word cloud", "Text", 0.5],
  ] as const) {
    await drawn(page, type);
    await panel.getByLabel(role, { exact: true }).selectOption({ label: column });
    if (type === "Word cloud") await panel.getByLabel("Count").selectOption("whole values");
    await expect(plots(page)).toHaveAccessibleName(new RegExp(column));
    const { x = 0, y = 0, width = 0, height = 0 } = (await plots(page).boundingBox()) ?? {};
    let attempt = 0;
    await expect(async () => {
      const away = 20 * Math.ceil(attempt / 2) * (attempt++ % 2 ? 1 : -1);
      await page.mouse.move(x + across * width, y + height / 2 + 20 + (away % 200));
      await expect(plots(page).locator("dd").first()).toHaveText(markup, { timeout: 300 });
    }).toPass({ intervals: [0], timeout: 60_000 });
    await expect(plots(page).locator("dt").first()).toHaveText(column);
    await expectNoMarkup();
    const svg = String(await exported(page, /\.svg/));
    expect(svg).toContain("&lt;img src=x");
    expect(svg).not.toMatch(/<(img|b)\b/);
    if (type === "Bar") expect(String(await exported(page, /\.csv/))).toContain("\n'=1+1,10\n");
    await leave(page);
  }

  await drawn(page, "Map");
  if (process.env.SCREENSHOTS) await inspect(page, "chart-countries");
  await page.getByRole("radio", { name: "Figures" }).click();
  await expect(page.getByRole("table").locator("td:first-child")).toHaveText([
    /United States/,
    /France/,
    /Ivoire/,
    /Brazil/,
    /Australia/,
  ]);

  expect(await page.evaluate(() => Object.keys(Object.prototype))).toEqual([]);
  await editorOf(page).saved();

  await tab(page, "Profile");
  await page.getByRole("link", { name: column }).click();
  await expect(page.getByRole("list", { name: "Most frequent" })).toContainText(markup);
  await expectNoMarkup();
});
