import { groups, mean, sum } from "d3-array";
import { ranked } from "@/features/editor/steps/search";
import { beers, readingsOf } from "./beers";
import { csv, editorOf, openDraft, uploaded } from "./editor";
import { hasPostgres, withPostgres } from "./postgres";
import { screensOf } from "./screens";
import { orders } from "./shop";
import { expect, inspect, test, unique } from "./studio";

test("turns dirty beers into a filtered summary by state, with no expression typed", async ({ page }) => {
  const editor = editorOf(page);
  const { button, choose, download } = screensOf(page);
  const field = (label: string) => editor.panel.getByLabel(label, { exact: true });
  const text = beers();
  const all = readingsOf(text);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto("/projects/default/drafts");
  await page.getByLabel("Drop a file here to clean it").setInputFiles(csv(`${unique("beers")}.csv`, text));
  await button("Start preparing").click();

  await test.step("selecting the number in a cell keeps only the numbers", async () => {
    await editor.selectText("12.0 oz", "12.0");
    await editor.panel.getByRole("button", { name: /^Keep only the number/ }).click();
    await expect(page.getByText(`Preview: ${all.length.toLocaleString("en")} cells changed`)).toBeVisible();
    await inspect(page, "selection");
    await editor.apply();
    await expect(editor.header("ounces")).toContainText("decimal");
  });

  await test.step("selecting a sign removes it, and the header's menu changes the type", async () => {
    await editor.selectText("0.09%", "%");
    await button('Apply at once: Remove "%"').click();
    await expect(editor.cell("0.09%")).toBeHidden();
    await editor.headerMenu("abv", "Change type", "Decimal number");
    await editor.apply();
  });

  await test.step("a column is found by its name, and a tick removes rows", async () => {
    await button("Find a column").click();
    await page.getByLabel("Search the columns").fill("stat");
    await inspect(page, "finder");
    await page.keyboard.press("Enter");
    await expect(editor.panel.getByRole("heading", { name: "state" })).toBeVisible();
    await expect(editor.header("state")).toBeInViewport({ ratio: 0.95 });
    await editor.panel.getByRole("checkbox", { name: /^missing/ }).check();
    await expect(
      page.getByText(`${all.filter(({ state }) => !state).length} rows where state is missing`),
    ).toBeVisible();
    await inspect(page, "ticked");
    await button("Remove these").click();
    await expect(editor.steps).toHaveCount(5);
  });

  await test.step("a condition is built from a column, a test and a value", async () => {
    await editor.startStep("keep rows");
    await field("Column 1").selectOption("abv");
    await field("Test 1").selectOption("is at least");
    await field("Value 1").fill("0.05");
    await page.keyboard.press("Tab");
    await button("Add a condition").click();
    await field("Column 2").selectOption("ounces");
    await field("Test 2").selectOption("is between");
    await field("Value 2: from").fill("12");
    await field("Value 2: to").fill("16");
    await expect(page.getByText(/Preview: [\d,]+ rows filtered out/)).toBeVisible();
    await inspect(page, "condition");
    await editor.apply();
    await expect(editor.steps.nth(5)).toContainText("abv >= 0.05 and ounces between 12 and 16");
  });

  await test.step("totals are built from functions and columns", async () => {
    await editor.headerMenu("state", "Summarize");
    await button("Add a total").click();
    await field("Function 2").selectOption("Average");
    await field("Column of total 2").selectOption("abv");
    await field("Decimals of total 2").fill("6");
    await button("Add a total").click();
    await field("Column of total 3").selectOption("ounces");
    await expect(editor.header("ounces_sum")).toBeVisible();
    await inspect(page, "totals");
    await editor.apply();
    await editor.headerMenu("state", "Sort ascending");
    await expect(editor.steps).toHaveCount(8);
  });

  const lines = (await download(() => choose("Download", "As plain data"))).toString().trim().split("\n");
  const kept = all.filter(
    ({ state, abv, ounces }) => state && (abv ?? 0) >= 0.05 && ounces >= 12 && ounces <= 16,
  );
  const rows = lines.slice(1).map((line) => line.split(",").map((cell, at) => (at ? Number(cell) : cell)));
  expect(lines[0]).toBe("state,rows,abv_mean,ounces_sum");
  expect(rows.length).toBeGreaterThan(4);
  expect(rows).toEqual(
    groups(kept, ({ state }) => state)
      .sort(([one], [other]) => one.localeCompare(other))
      .map(([state, own]) => [
        state,
        own.length,
        expect.closeTo(mean(own, ({ abv }) => abv) ?? NaN, 5),
        expect.closeTo(sum(own, ({ ounces }) => ounces)),
      ]),
  );
});

test("picks rows by bars and patterns, arranges columns, and saves steps as a block", async ({ page }) => {
  const editor = editorOf(page);
  const { button, dialog } = screensOf(page);
  const rows = Array.from({ length: 20 }, (_, n) => `${n},${n % 5 ? `${10 + n}.5 oz` : "large"},${n}%`);
  const file = await uploaded(page, "sizes.csv", ["n,size,share", ...rows].join("\n"));
  await openDraft(page, unique("sizes"), `source: {file: ${file}}\n`);
  const names = editor.grid.getByRole("columnheader").locator("div.truncate[title]");

  await test.step("a drag across a histogram and a click on a pattern pick rows", async () => {
    const bar = (label: string) => editor.header("n").getByTitle(label).first();
    await bar("4 to 5:").dragTo(bar("11 to 12:"));
    await expect(page.getByText("8 rows where n is at least 4 and n is less than 12")).toBeVisible();
    await editor.header("size").click();
    await editor.panel.getByRole("button", { name: /^99\.9 aa/ }).click();
    await expect(page.getByText(/^6 rows where .* size has the pattern 99\.9 aa/)).toBeVisible();
    await inspect(page, "patterns");
    await button("Keep these").click();
    await expect(page.getByText("6 rows × 3 columns")).toBeVisible();
  });

  await test.step("the expression comes back as a form, and as a formula", async () => {
    await button("Edit step 1").click();
    await expect(editor.panel.getByLabel("Value 3")).toHaveValue("99.9 aa");
    await editor.panel.getByRole("radio", { name: "Remove rows" }).click();
    await button("Write a formula").click();
    await editor.panel.getByRole("textbox", { name: "Remove rows where" }).fill("n in (1, 2)");
    await button("Build it from columns").click();
    await expect(editor.panel.getByLabel("Test 1")).toHaveValue("one_of");
    await editor.apply();
    await expect(page.getByText("18 rows × 3 columns")).toBeVisible();
  });

  await test.step("text is replaced with nothing", async () => {
    await editor.header("share").click();
    await editor.startStep("find and replace");
    await editor.panel.getByLabel("Find").fill("%");
    await expect(editor.cell("19")).toBeVisible();
    await expect(page.getByText("Preview: 18 cells changed")).toBeVisible();
    await editor.apply();
  });

  await test.step("a header renames, moves and hides its column", async () => {
    await editor.headerMenu("share", "Rename");
    await expect(page.getByLabel("New name of share")).toBeFocused();
    await page.keyboard.type("percent");
    await page.keyboard.press("Enter");
    await editor.header("percent").click({ button: "right" });
    await page.getByRole("menuitem", { name: "Move" }).click();
    await inspect(page, "header-menu");
    await page.getByRole("menuitem", { name: "To the start" }).click();
    await expect(names).toHaveText(["percent", "n", "size"]);
    await editor.headerMenu("n", "Hide");
    await expect(names).toHaveText(["percent", "size"]);
    await expect(page.getByText("18 rows × 3 columns")).toBeVisible();
    await button("Find a column (1 hidden)").click();
    await button("Show all columns").click();
    await page.keyboard.press("Escape");
  });

  await test.step("Ctrl Z takes back a formula that was just applied", async () => {
    const line = page.getByRole("textbox", { name: "Formula line" });
    await line.fill("n * 2");
    await line.press("Enter");
    await expect(page.getByText("Preview:")).toBeHidden();
    await page.keyboard.press("Control+z");
    await expect(editor.steps).toHaveCount(4);
  });

  await test.step("selected steps become a block that does the same", async () => {
    const name = unique("tidy").replace("-", "_");
    const step = (title: RegExp) => editor.steps.getByRole("button", { name: title });
    await step(/Filter/).click();
    await step(/Rename/).click({ modifiers: ["Shift"] });
    await button("Save 3 steps as a block").click();
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await dialog.getByLabel("Use the block here").check();
    await inspect(page, "save-block");
    await button("Save the block").click();
    await expect(editor.steps).toHaveText([/Tidy.*share/, /Move/]);
    await expect(names).toHaveText(["n", "size", "percent"]);
    await expect(page.getByText("18 rows × 3 columns")).toBeVisible();
  });
});

test("finds steps by the words that people use", async ({ request }) => {
  const { steps } = await (await request.get("/api/projects/default/editor/forms")).json();
  const wanted = {
    "delete column": "drop",
    "Remove the columns": "drop",
    "remove duplicates": "deduplicate",
    "delete duplicate rows": "deduplicate",
    uppercase: "change_case",
    "group by": "aggregate",
    sum: "aggregate",
    average: "aggregate",
    "average price by region": "aggregate",
    vlookup: "join",
    "text to columns": "split",
    "fill down": "fill_missing",
    "delete rows": "filter",
    dedu: "deduplicate",
    sort: "sort",
  };

  const found = Object.keys(wanted).map((search) => [
    search,
    ranked<(typeof steps)[number]>(steps, (form) => form, search)[0]?.op,
  ]);

  expect(Object.fromEntries(found)).toEqual(wanted);
});

test("standardizes by the first way that finds groups, and leaves a spelling out", async ({ page }) => {
  const editor = editorOf(page);
  const { dialog } = screensOf(page);
  const towns = ["town", ...Array(9).fill("Birmingham"), "Birmxngham", "Birminghxm", "Oslo"];
  const file = await uploaded(page, "towns.csv", towns.map((town) => `${town},1`).join("\n"));
  await openDraft(page, unique("towns"), `source: {file: ${file}, header: true}\n`);
  await editor.header("town").click();
  await editor.panel.getByRole("button", { name: "Standardize", exact: true }).click();

  await expect(dialog.getByLabel("Values belong together by")).toHaveValue("edit_distance");
  await dialog.getByLabel("Merge into Birmingham").check();
  await dialog.getByRole("checkbox", { name: "Birminghxm" }).uncheck();
  await editor.apply();

  await expect(editor.cell("Birmxngham")).toBeHidden();
  await expect(editor.cell("Birminghxm")).toBeVisible();
});

test("offers the step that a form needs first, and only the options that apply to the source", async ({
  page,
}) => {
  const editor = editorOf(page);
  const { button } = screensOf(page);
  await openDraft(page, unique("plain"), `source: {file: ${await uploaded(page, "o.csv", orders(5))}}\n`);

  await editor.header("email").click();
  await editor.startStep("round");
  await expect(editor.panel.getByText('"email" is text, not a number', { exact: true })).toBeVisible();
  await inspect(page, "advised");
  await button("Add it first").click();
  await editor.apply();
  await expect(editor.steps).toHaveText([/Convert.*email → decimal/, /Round/]);

  await editor.startStep("running total");
  await expect(editor.panel.getByLabel("Function 1")).toBeVisible();
  await expect(editor.panel).not.toContainText("Remember a group");
  await button("Change the source").click();
  await expect(editor.panel).toContainText("Between cells");
  await expect(editor.panel).not.toContainText("Sheet");
});

test("offers a database's tables as sources", async ({ page }) => {
  test.skip(!hasPostgres, "It needs PostgreSQL from the system's packages.");
  const editor = editorOf(page);
  const { button, dialog } = screensOf(page);
  const name = unique("shop");
  const tables = "create schema sales; create table sales.boats as select 'Kayak' as model";

  await withPostgres(tables, async (url) => {
    const address = `/api/projects/default/connections/${name}`;
    await expect(
      await page.request.put(address, {
        data: `url: "${url}"`,
        headers: { "Content-Type": "application/yaml" },
      }),
    ).toBeOK();
    await page.goto("/projects/default/drafts");
    await button("New draft").click();
    await dialog.getByRole("radio", { name: "Table" }).click();
    await dialog.getByLabel("Connection").selectOption(name);
    await editor.pick(dialog.getByRole("combobox", { name: "Table" }), "sales.boats");
    await button("Start preparing").click();

    await expect(editor.cell("Kayak")).toBeVisible();
    await page.request.delete(address);
  });
});
