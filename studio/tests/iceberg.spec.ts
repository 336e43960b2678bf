import { editorOf, openDraft, uploaded } from "./editor";
import { hasPostgres, withPostgres } from "./postgres";
import { screensOf } from "./screens";
import { expect, test, unique } from "./studio";

test("connects to an Iceberg catalog, writes a partitioned table, and reads it back", async ({ page }) => {
  test.skip(!hasPostgres, "It needs PostgreSQL from the system's packages.");
  const editor = editorOf(page);
  const { button, link, dialog, confirm } = screensOf(page);
  const name = unique("lake");

  await withPostgres("select", async (url) => {
    await page.goto("/projects/default/connections");
    await button("New connection").click();
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await dialog.getByRole("radio", { name: "Iceberg" }).click();
    await dialog.getByLabel("Catalog", { exact: true }).fill(url);
    await dialog.getByLabel("Warehouse").fill(`${name} & co`);
    await dialog.getByLabel("Flows and jobs may write to it").check();
    await confirm("Save and test");
    await expect(page.getByText(/answers, and is empty\.?$/)).toBeVisible();

    const file = await uploaded(page, `${name}.csv`, "model,sold\nKayak,2026-01-31\n");
    await openDraft(page, name, `source: {file: ${file}}\ntargets: [{file: ${name}.csv}]`);
    await button("Add a target").click();
    await editor.panel.getByRole("radio", { name: "Table" }).click();
    await editor.panel.getByLabel("Connection").selectOption(name);
    await editor.panel.getByRole("combobox", { name: "Table" }).fill("sales.boats");
    await page.keyboard.press("Tab");
    await editor.panel.getByText("More options").click();
    await editor.panel.getByRole("combobox", { name: "Partition by" }).fill("month(sold)");
    await page.keyboard.press("Enter");
    await editor.apply();
    await button("Run as a job").click();
    await button("Run").click();
    await expect(dialog.getByText("Succeeded", { exact: true })).toBeVisible({ timeout: 90_000 });
    const folder = `${name} & co/sales/boats/data/`;
    const files = await page.request.get("/api/projects/default/files", { params: { folder } });
    expect(await files.text()).toContain("sold_month=2026-01");

    await page.goto(`/projects/default/connections/${name}`);
    await link("sales").click();
    await button("Clean or explore").click();
    await expect(dialog.getByRole("combobox", { name: "Table" })).toHaveValue("sales.boats");
    await expect(dialog.getByLabel("Or a query")).toBeHidden();
    await dialog.getByLabel("Name", { exact: true }).fill(`${name}-back`);
    await button("Start preparing").click();
    await expect(editor.cell("Kayak")).toBeVisible();
  });
});
