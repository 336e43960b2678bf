import { readFile } from "node:fs/promises";
import { csv, editorOf, openDraft, uploaded } from "./editor";
import { orders, products } from "./shop";
import { expect, inspect, test, unique } from "./studio";

test("previews, applies, rearranges and undoes steps", async ({ page }) => {
  const editor = editorOf(page);
  await openDraft(
    page,
    unique("steps"),
    `# Keep this remark.\nsource: {file: ${await uploaded(page, "orders.csv", orders(2000))}}\n`,
  );

  await test.step("a suggestion is previewed before it is applied", async () => {
    await expect(editor.header("email").getByRole("img", { name: /118 invalid/ })).toBeVisible();
    await expect(editor.grid.getByText(/^··/).first()).toBeVisible();
    await editor.header("price").click();
    await expect(editor.panel.locator("optgroup[label='Would lose values']")).toContainText("integer");
    await expect(editor.panel.locator("optgroup[label='Keeps every value']")).toContainText("double");
    await editor.header("customer").click();
    await expect(editor.suggestion(/^Trim white space/)).toBeVisible();
    await inspect(page, "column");
    await editor.suggestion(/^Trim white space/).click();
    await expect(page.getByText(/Preview: \d+ cells changed/)).toBeVisible();
    await expect(editor.grid.locator("[data-changed]").first()).toHaveAttribute("title", /^Was “.* ”$/);
    await inspect(page, "preview");
    await editor.apply();
    await expect(editor.grid.getByText(/^··/)).toHaveCount(0);
  });

  await test.step("the formula line completes names and points at faults", async () => {
    const line = page.getByRole("textbox", { name: "Formula line" });
    await page.getByLabel("Column to write").fill("total");
    await line.fill("qty * prise");
    await expect(page.getByRole("status").getByText(/did you mean "price"/)).toBeVisible();
    await expect(line.locator(".cm-lintRange-error")).toHaveText("prise");
    await line.press("Backspace");
    await line.press("Backspace");
    await line.press("c");
    await page.getByRole("option", { name: /^price/ }).click();
    await expect(page.getByText("Preview: 1 column added")).toBeVisible();
    await line.press("Enter");
    await expect(editor.steps.nth(1)).toContainText("total = qty * price");
  });

  await test.step("a form is made from its declaration", async () => {
    await editor.startStep("round");
    await editor.panel.getByRole("button", { name: "Remove customer" }).click();
    await page.getByRole("button", { name: "Apply" }).click();
    await expect(editor.panel.getByRole("alert")).toContainText("is missing");
    await editor.pick(editor.panel.getByLabel("Columns", { exact: true }), "total");
    await editor.apply();
  });

  await test.step("a step that no longer fits is marked", async () => {
    await editor.steps.nth(2).dragTo(editor.steps.nth(0));
    await expect(editor.steps.nth(0)).toContainText('There is no column "total" here');
    await page.getByRole("button", { name: "Undo" }).click();
    await editor.stepMenu(2, "Disable");
    await expect(editor.steps.nth(2)).toContainText("no column");
    await page.keyboard.press("Control+z");
    await expect(page.getByText("2,000 rows × 9 columns")).toBeVisible();
  });

  await test.step("a link leads to the data at one step, where new steps go", async () => {
    await editor.steps.nth(0).getByRole("button", { name: /Trim/ }).click();
    await editor.saved();
    await page.reload();
    await expect(page.getByText("2,000 rows × 8 columns")).toBeVisible();
    await editor.cell("JP").click();
    await editor.panel.getByRole("button", { name: /at once: Remove rows with/ }).click();
    await expect(editor.steps).toHaveText([/Trim/, /Filter.*filtered out/, /Formula/, /Round/]);
  });

  await test.step("the YAML is the same draft", async () => {
    await page.getByRole("link", { name: "YAML" }).click();
    const text = page.getByRole("textbox", { name: "The flow as YAML" });
    await expect(text).toContainText("# Keep this remark.");
    await expect(text).toContainText("- {op: formula, column: total, expression: qty * price}");
    await text.press("Control+End");
    await page.keyboard.insertText("  - {op: drop, column: nothing}");
    await expect(editor.panel.getByRole("alert")).toContainText("Line 9.");
    await inspect(page, "yaml");
    await page.getByRole("link", { name: "Data", exact: true }).click();
    await editor.stepMenu(5, "Delete");
  });

  await test.step("another source marks the steps that do not fit it", async () => {
    await page.getByRole("button", { name: "Change the source" }).click();
    await page
      .getByLabel("Drop another file here")
      .setInputFiles(csv("other.csv", "customer,qty\n<img src=x onerror=alert(1)>,2\n"));
    await expect(editor.cell("<img src=x onerror=alert(1)>")).toBeVisible();
    await inspect(page, "source");
    await editor.apply();
    await expect(editor.steps.filter({ hasText: "There is no column" })).toHaveCount(3);
  });
});

test("counts a join's matches, and downloads a workbook", async ({ page }) => {
  const editor = editorOf(page);
  await openDraft(
    page,
    unique("join"),
    `source: {file: ${await uploaded(page, "orders.csv", orders(100))}}\n`,
  );

  await editor.startStep("join");
  await page.getByLabel("or upload a new one").setInputFiles(csv(`${unique("products")}.csv`, products));
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText(["94 94%", "6 6%", "100"]);
  await page.getByLabel("Ignore case").check();
  await expect(page.getByRole("dialog").getByRole("definition")).toHaveText(["97 97%", "3 3%", "100"]);
  await inspect(page, "join");
  await editor.apply();
  await expect(editor.header("category")).toBeVisible();

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  await page.getByRole("menuitem", { name: "For a spreadsheet" }).click();
  expect((await readFile(await (await download).path())).includes("xl/worksheets/")).toBe(true);
});

test("merges two people's edits, and overwrites neither when they clash", async ({ page, context }) => {
  const name = unique("shared");
  const source = `source: {file: ${await uploaded(page, "orders.csv", orders(20))}}\n`;
  const address = `/api/projects/default/drafts/${name}`;
  const stored = async () => (await context.request.get(address)).json();
  /** Someone else saves just before this page's next save arrives. */
  const forestall = (change: (flow: string) => string) =>
    page.route(address, async (route) => {
      if (route.request().method() !== "PUT") return route.continue();
      const { revision, flow } = await stored();
      if (change(flow) !== flow)
        await context.request.put(address, { data: { base: revision, flow: change(flow), extras: {} } });
      await route.continue();
    });
  const editor = editorOf(page);
  await openDraft(page, name, `${source}steps:\n  - {op: trim, column: customer}\n`);

  await forestall((flow) => (flow.includes("email") ? flow : `${flow}  - {op: drop, column: email}\n`));
  await editor.stepMenu(1, "Duplicate");
  await expect(editor.steps).toHaveText([/Trim/, /Drop/, /Trim/]);
  await editor.saved();

  await forestall((flow) => flow.replace("column: email", "column: country"));
  await editor.stepMenu(2, "Disable");
  await expect(page.getByRole("alert")).toContainText("Someone else has changed the same part");
  await page.getByRole("button", { name: "Keep mine as a copy" }).click();
  await page.getByRole("button", { name: "Save the copy" }).click();
  await expect(page.getByRole("heading", { name: `${name}-copy` })).toBeVisible();
  await expect(editor.steps.nth(1)).toContainText("disabled");
  expect((await stored()).flow).toContain("{op: drop, column: country}");
});

test("turns an analysis of a live topic into a flow, by keyboard", async ({ page }) => {
  const editor = editorOf(page);
  await page.goto("/projects/default/drafts");
  await page.getByRole("button", { name: "Clean a live topic" }).click();
  await editor.pick(page.getByRole("combobox", { name: "Topic" }), "demo.orders");
  await page.getByLabel("Only analyse it").check();
  await page.getByRole("button", { name: "Start preparing" }).click();
  await expect(page.getByText("Without a target this is an analysis")).toBeVisible();

  await editor.grid.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(editor.panel).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.keyboard.type("sort");
  await expect(page.getByRole("option", { selected: true, name: /^Sort/ })).toBeVisible();
  await inspect(page, "operations");
  await page.keyboard.press("Enter");
  await editor.apply();

  await page.getByRole("button", { name: "Make it a flow" }).click();
  await expect(editor.panel.getByRole("combobox", { name: "Topic" })).toHaveValue(/^demo\.orders\.clean/);
  await inspect(page, "target");
  await editor.apply();
  await expect(editor.steps.nth(0)).toContainText(/topic/);

  await page.getByRole("link", { name: "Prepare", exact: true }).click();
  await expect(page.getByRole("table", { name: "Drafts" })).toContainText("demo-orders-analysis");
  await inspect(page, "drafts");
});

test("keeps only what is in sight of 500 columns on the page", async ({ page }) => {
  const editor = editorOf(page);
  const line = (prefix: string) =>
    Array.from({ length: 500 }, (_, column) => `${prefix}c${column}`).join(",");
  const rows = Array.from({ length: 200 }, (_, row) => line(`r${row}`));
  await openDraft(
    page,
    unique("wide"),
    `source: {file: ${await uploaded(page, "wide.csv", [line(""), ...rows].join("\n"))}}\n`,
  );

  await editor.grid.press("Control+End");

  await expect(editor.cell("r199c499")).toBeInViewport();
  await expect(editor.header("c499")).toContainText("200 unique values");
  expect(await editor.grid.getByRole("gridcell").count()).toBeLessThan(800);
});
