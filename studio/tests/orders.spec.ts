import { csv, editorOf } from "./editor";
import { screensOf } from "./screens";
import { orders, products } from "./shop";
import { expect, inspect, test, unique } from "./studio";

test("cleans an upload of orders, runs it as a job, and downloads the result", async ({ page }) => {
  const editor = editorOf(page);
  const { button, link, figure, choose, download } = screensOf(page);
  const stem = unique("orders");
  const catalogue = unique("products");

  await test.step("upload the orders", async () => {
    await page.goto("/");
    await page.getByRole("link", { name: "Prepare", exact: true }).click();
    await page.getByLabel("Drop a file here to clean it").setInputFiles(csv(`${stem}.csv`, orders(500)));
    await expect(page.getByLabel("Name")).toHaveValue(`${stem}-clean`);
    await inspect(page, "new-draft");
    await page.getByRole("button", { name: "Start preparing" }).click();
    await expect(page.getByText("500 rows × 8 columns")).toBeVisible();
  });

  await test.step("standardize the products", async () => {
    await editor.header("product").click();
    await editor.panel.getByRole("button", { name: "Standardize", exact: true }).click();
    await expect(page.getByText("4 spellings in 20 rows will change.")).toBeVisible();
    await inspect(page, "standardize");
    await editor.apply();
  });

  await test.step("validate them against an uploaded catalogue", async () => {
    await editor.panel.getByRole("button", { name: "Validate" }).click();
    await page.getByLabel("or upload a new one").setInputFiles(csv(`${catalogue}.csv`, products));
    await expect(page.getByText("Preview: 10 rows rejected")).toBeVisible();
    await editor.apply();
    await page.getByRole("button", { name: "10 rejected" }).click();
    await expect(editor.grid.getByText(`"Periscope" is not in ${catalogue}`)).toHaveCount(10);
    await inspect(page, "rejected");
  });

  await test.step("add the missing product", async () => {
    await page.getByRole("button", { name: `Add to ${catalogue}` }).click();
    await expect(page.getByRole("checkbox", { name: "Periscope" })).toBeChecked();
    await page.getByRole("button", { name: "Add 1 value" }).click();
    await expect(page.getByText("500 rows × 8 columns")).toBeVisible();
  });

  await test.step("run the job and download what it wrote", async () => {
    await button("Run as a job").click();
    await button("Run").click();
    await expect(figure("Written")).toHaveText("500", { timeout: 90_000 });
    await inspect(page, "run");
    const written = (await download(() => link(`Download ${stem}-clean.csv`).click())).toString();
    const lines = written.trim().split("\n");

    expect(lines).toHaveLength(501);
    expect(new Set(lines.slice(1).map((line) => line.split(",")[5]))).toEqual(
      new Set(["Anchor", "Compass", "Fender", "Jib", "Life jacket", "Periscope", "Winch"]),
    );
    await button("Back to the draft").click();
    expect((await download(() => choose("Download", "As plain data"))).toString()).toBe(written);
  });
});
