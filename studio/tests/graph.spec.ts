import { canvasOf } from "./canvas";
import { editorOf, openDraft, uploaded } from "./editor";
import { test } from "./flows";
import { produce, recordsOf } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect, unique } from "./studio";

test("builds a flow of two sources and three targets on the canvas, and publishes it", async ({
  page,
  flow,
}) => {
  test.slow();
  const { name } = flow;
  const editor = editorOf(page);
  const { button, link, confirm } = screensOf(page);
  const { canvas, palette, block, outlet, drag } = canvasOf(page);
  const add = (title: string) => palette.getByRole("button", { name: title, exact: true }).click();
  const rowsOn = (edge: string) => page.locator(`[data-link="${edge}"]`);
  await produce(`${name}.web`, { id: 1, total: 1500 }, { id: 2, total: 20 }, { id: 3, total: 40 });
  await produce(`${name}.shop`, { id: 4, sum: 2000 }, { id: 5, sum: 5 });
  await openDraft(page, name, `source: {topic: ${name}.web}\ntargets: [{topic: ${name}.large}]`);
  await link("Canvas").click();

  async function addTarget(topic: string) {
    await add("Add a target");
    await editor.panel.getByRole("combobox", { name: "Topic" }).fill(topic);
    await page.keyboard.press("Tab");
    await editor.apply();
  }

  await test.step("add a route, and a second source with a step of its own", async () => {
    await add("Route");
    for (const [at, route, condition] of [
      [1, "large", "total > 1000"],
      [2, "small", "true"],
    ] as const) {
      if (at > 1) await editor.panel.getByRole("button", { name: "Add a row" }).click();
      await editor.panel.getByRole("combobox", { name: `key ${at}` }).fill(route);
      await editor.panel.getByRole("textbox", { name: `value ${at}` }).fill(condition);
    }
    await editor.apply();
    await add("Add a source");
    await editor.pick(editor.panel.getByRole("combobox", { name: "Topic" }), `${name}.shop`);
    await editor.panel.getByLabel("Name", { exact: true }).fill("shop");
    await editor.apply();
    await expect(block(`The source ${name}.shop`)).toContainText("leads to no target");
    await add("Rename");
    await editor.pick(editor.panel.getByRole("combobox", { name: "Columns" }), "sum");
    await editor.panel.getByLabel("New names").fill("total");
    await page.keyboard.press("Enter");
    await editor.apply();
  });

  await test.step("merge the two, and drag two more branches out", async () => {
    await drag(outlet("Step 2, Rename"), block("Step 1, Route"));
    await expect(rowsOn("route.large targets[0]")).toHaveText("2");
    await drag(outlet("Step 1, Route", "small"), canvas, 0.5, 0.75);
    await expect(canvas).toContainText("A new branch from route.small");
    await addTarget(`${name}.small`);
    await drag(outlet(`The source ${name}.shop`), canvas, 0.5, 0.75);
    await addTarget(`${name}.raw`);
    await expect(rowsOn("route.small targets[1]")).toHaveText("3");
    await drag(outlet("Step 1, Route", "small"), block("Step 2, Rename"));
    await expect(canvas.getByRole("alert")).toContainText("would make a loop");
    await inspect(page, "graph");
  });

  await test.step("the list shows the way to what the grid shows", async () => {
    await link("Data").click();
    await page.getByLabel("Branch").selectOption({ label: `To ${name}.small` });
    await expect(editor.steps).toHaveText([/Rename/, /Route/]);
    await expect(page.getByText("3 rows × 2 columns")).toBeVisible();
    await inspect(page, "graph-list");
    await button("large 2").click();
    await expect(editor.cell("2000")).toBeVisible();
    await page.getByLabel("Branch").selectOption({ label: `To ${name}.raw` });
    await expect(editor.steps).toHaveCount(0);
    await expect(editor.header("sum")).toBeVisible();
  });

  await test.step("published, each branch counts its rows", async () => {
    await button("Publish").click();
    await confirm("Publish");
    await flow.reaches({ counts: { in: 5, out: 5 } });
    await produce(`${name}.shop`, { id: 6, sum: 7 });
    await expect(rowsOn("route.small targets[1]")).toHaveText("4", { timeout: 60_000 });
    await expect(rowsOn("shop targets[2]")).toHaveText("3");
    await inspect(page, "graph-live");
    await expect.poll(() => recordsOf(`${name}.large`)).toHaveLength(2);
    expect(await recordsOf(`${name}.large`)).toContainEqual({ id: 4, total: 2000 });
    await expect.poll(() => recordsOf(`${name}.raw`)).toContainEqual({ id: 6, sum: 7 });
  });
});

test("joins two files by connecting them, and keeps the graph whole through edits", async ({ page }) => {
  const editor = editorOf(page);
  const { dialog, link } = screensOf(page);
  const { palette, block } = canvasOf(page);
  const orders = await uploaded(page, "orders.csv", "id,item\n1,tea\n2,jam\n");
  const payments = await uploaded(page, "payments.csv", "order,paid\n2,9\n");
  await openDraft(
    page,
    unique("joined"),
    `sources:
  orders: {file: ${orders}}
  payments: {file: ${payments}}
steps:
  - {op: trim, column: item}
targets: [{file: joined.csv}]`,
  );
  await link("Canvas").click();
  await block("Step 1, Trim").click();
  await palette.getByRole("button", { name: "Join", exact: true }).click();
  await dialog.getByLabel("Join with").selectOption("payments");
  await editor.pick(dialog.getByPlaceholder("this column"), "id");
  await editor.pick(dialog.getByPlaceholder("in payments"), "order");
  await expect(dialog.getByText("Rows with a match").locator("..")).toContainText("1");
  await inspect(page, "graph-join");
  await editor.apply();
  await block("Step 1, Trim").press("Delete");

  await link("YAML").click();
  await expect(page.getByRole("textbox", { name: "The flow as YAML" })).toContainText(
    /steps:\s*- \{op: join, with: payments, keys: \{id: order\}\}\s*targets/,
  );
  await link("Data").click();
  await expect(editor.cell("9")).toBeVisible();
});
