import { csv, editorOf } from "./editor";
import { expect, inspect, test, unique } from "./studio";

test("a file that can be read in two ways is shown in both, and loaded as chosen", async ({ page }) => {
  await page.goto("/projects/default/datasets");
  await page
    .getByLabel(/Drop a file here/)
    .setInputFiles(csv(`${unique("rates")}.csv`, "id,500\n1,7\n2,9\n"));

  const named = page.getByRole("region", { name: /header is on line 1/ });
  const bare = page.getByRole("region", { name: /no header/ });
  await expect(named.getByRole("columnheader", { name: /500/ })).toBeVisible();
  await expect(bare.getByRole("gridcell", { name: "500", exact: true })).toBeVisible();
  await inspect(page, "two-readings");

  await bare.getByRole("button", { name: "Read it this way" }).click();
  await expect(named).toBeHidden();
  await page.getByRole("dialog").getByRole("button", { name: "Create" }).click();
  await expect(page.getByText("3 rows × 2 columns")).toBeVisible();
});

test("a draft's encoding is shown, and others are previewed before one is chosen", async ({ page }) => {
  const buffer = Buffer.from("id,name\n1,Jos\xE9 Mu\xF1oz\n", "latin1");
  await page.goto("/projects/default/drafts");
  await page.getByRole("button", { name: "New draft" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel(/Drop a file here/).setInputFiles({ ...csv(`${unique("names")}.csv`, ""), buffer });

  const encoding = dialog.getByLabel("Read as");
  await expect(encoding.getByRole("option", { selected: true })).toHaveText(/Western European/);
  await encoding.selectOption({ label: "José Muńoz — Central European (windows-1250)" });
  await expect(encoding).toHaveValue("windows-1250");
  await inspect(page, "encodings");

  await dialog.getByRole("button", { name: "Start preparing" }).click();
  await expect(editorOf(page).cell("José Muńoz")).toBeVisible();
});
