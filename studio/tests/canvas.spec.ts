import { canvasOf } from "./canvas";
import { editorOf, openDraft, uploaded } from "./editor";
import { orders, products } from "./shop";
import { expect, inspect, test, unique } from "./studio";

test("builds a flow on the canvas, by pointer and by keys, in step with the list and the YAML", async ({
  page,
}) => {
  const name = unique("drawn");
  const dataset = unique("products");
  const file = await uploaded(page, "orders.csv", orders(200));
  await expect(
    await page.request.put(`/api/datasets/${dataset}?file=products.csv`, { data: Buffer.from(products) }),
  ).toBeOK();
  await openDraft(
    page,
    name,
    `source: {file: ${file}}
steps:
  - {op: trim, column: customer} # typed by hand
  - {op: filter, keep: qty > 1}
  - {op: validate, column: product, dataset: ${dataset}}
targets: [{file: ${name}.csv}]`,
  );
  const editor = editorOf(page);
  const { canvas, palette, block, outlet, drag } = canvasOf(page);
  const order = (...titles: string[]) =>
    expect(canvas.locator("[data-part=steps] strong")).toHaveText(titles);

  await page.getByRole("link", { name: "Canvas" }).click();
  await order("Trim", "Filter", "Validate");
  await expect(block(`The dataset ${dataset}`)).toBeVisible();

  await test.step("a block from the palette goes in where it is dropped", async () => {
    await drag(palette.getByRole("button", { name: "Deduplicate" }), block("Step 1, Trim"), 0.9);
    await order("Trim", "Deduplicate", "Filter", "Validate");
    await editor.pick(editor.panel.getByRole("combobox", { name: "Columns" }), "id");
    await page.keyboard.press("Tab");
    await inspect(page, "canvas-adding");
    await editor.apply();
    await expect(block("Step 2, Deduplicate")).toBeVisible();
  });

  await test.step("dragging reorders the steps", async () => {
    await drag(block("Step 1, Trim"), block("Step 3, Filter"), 0.9);
    await order("Deduplicate", "Filter", "Trim", "Validate");
    await drag(block("Step 4, Validate"), block("The source"), 0.9);
    await order("Validate", "Deduplicate", "Filter", "Trim");
  });

  await test.step("what a flow cannot express is refused with the reason", async () => {
    const refusal = canvas.getByRole("alert");
    await drag(outlet("Step 3"), block("Step 1"));
    await expect(refusal).toContainText("would make a loop");
    await drag(outlet("Step 1"), block("The source"));
    await expect(refusal).toContainText("Nothing leads into a source");
    await drag(outlet("The dataset"), block("Step 4"));
    await expect(refusal).toContainText("Trim, reads no dataset");

    await order("Validate", "Deduplicate", "Filter", "Trim");
    await inspect(page, "canvas");
  });

  await test.step("keys move, delete and configure", async () => {
    await block("Step 2").press("ArrowRight");
    await expect(block("Step 3, Filter")).toBeFocused();
    await page.keyboard.press("Alt+ArrowRight");
    await expect(block("Step 4, Filter")).toBeFocused();
    await block("Step 2").press("Delete");
    await order("Validate", "Trim", "Filter");
    await block("Step 3").press("Enter");
    await editor.panel.getByLabel("Column 1").selectOption("id");
    await editor.panel.getByLabel("Value 1").fill("1100");
    await page.keyboard.press("Tab");
    await editor.apply();
    await expect(block("Step 3")).toBeFocused();
  });

  await test.step("Test shows the log and the rows", async () => {
    await page.getByRole("button", { name: "Test", exact: true }).click();
    const line = (label: string) => page.getByRole("row", { name: label }).getByRole("cell");
    await expect(line("Step 1")).toHaveText(["Step 1, Validate", "200", "188", "0", "12", ""]);
    await expect(line("Step 3")).toHaveText(["Step 3, Filter", "188", "94", "94", "0", ""]);
    await inspect(page, "canvas-test");
    await page.getByRole("button", { name: "Show 12 rejected rows" }).click();
    await expect(editor.grid).toContainText("Periscope");
  });

  await page.getByRole("link", { name: "YAML" }).click();
  await expect(page.getByRole("textbox", { name: "The flow as YAML" })).toContainText(
    /op: validate.*op: trim, column: customer} # typed by hand.*op: filter, keep: "id > 1100"/,
  );
  await page.getByRole("link", { name: "Data", exact: true }).click();
  await expect(editor.steps).toHaveText([/Validate/, /Trim/, /Filter/]);
  await editor.stepMenu(2, "Delete");
  await page.getByRole("link", { name: "Canvas" }).click();
  await order("Validate", "Filter");
});
