import { csvOf } from "@/features/charts/csv";
import { csv, editorOf, openDraft, uploaded } from "./editor";
import { screensOf } from "./screens";
import { orders } from "./shop";
import { expect, inspect, test, unique } from "./studio";

test("loses no work to another file, a click elsewhere or a link", async ({ page }) => {
  const editor = editorOf(page);
  const { button, link, dialog } = screensOf(page);
  const name = unique("kept");
  const file = await uploaded(page, "codes.csv", "code,note\n1.5,a\n");
  await openDraft(
    page,
    name,
    `source: {file: ${file}, types: lock_all}\nsteps:\n  - {op: trim, column: note}\n`,
  );

  await test.step("another file is read as the last was", async () => {
    await button("Change the source").click();
    await editor.panel.getByRole("radio", { name: "Topic" }).click();
    await editor.panel.getByRole("radio", { name: "File" }).click();
    await page
      .getByLabel("Drop another file here")
      .setInputFiles(csv("more.csv", "code,note\n2.5,b\n2.75,c\n"));
    await expect(editor.cell("2.75")).toBeVisible();
    await editor.apply();
    await expect(editor.header("code")).toContainText("string");
  });

  await test.step("a click on a step asks about a half-filled form", async () => {
    await editor.startStep("pad");
    await editor.panel.getByLabel("Width").fill("7");
    await editor.steps.first().getByRole("button", { name: /Trim/ }).click();
    await inspect(page, "unfinished");
    await button("Keep editing").click();
    await expect(editor.panel.getByLabel("Width")).toHaveValue("7");
    await editor.pick(editor.panel.getByLabel("Columns", { exact: true }), "code");
    await page.keyboard.press("Tab");
    await link("Jobs").click();
    await button("Apply them").click();
    await expect(page.getByRole("heading", { name: "Jobs", exact: true })).toBeVisible();
    await page.goBack();
    await expect(editor.steps).toHaveText([/Trim/, /Pad/]);
  });

  await test.step("a formula goes on in a form on another tab", async () => {
    await page.getByRole("textbox", { name: "Formula line" }).fill("upper(note)");
    await link("Canvas").click();
    await expect(editor.panel.getByText("upper(note)")).toBeVisible();
    await button("Cancel").click();
    await link("Data").click();
  });

  await test.step("a link asks while the draft is not saved", async () => {
    const address = `/api/projects/default/drafts/${name}`;
    await page.route(address, (route) => route.abort());
    await editor.stepMenu(2, "Delete");
    await expect(page.getByText("Not saved", { exact: true })).toBeVisible();
    await link("Jobs").click();
    await expect(dialog).toContainText("This draft is not saved");
    await button("Stay").click();
    await expect(editor.steps).toHaveCount(1);
    await page.unroute(address);
    await link("Jobs").click();
    await expect(page.getByRole("heading", { name: "Jobs", exact: true })).toBeVisible();
    expect((await (await page.request.get(address)).json()).flow).not.toContain("pad");
  });
});

test("puts Standardize where it is dropped on the canvas", async ({ page }) => {
  const file = await uploaded(page, "orders.csv", orders(200));
  await openDraft(
    page,
    unique("dropped"),
    `source: {file: ${file}}\nsteps: [{op: trim, column: customer}]\n`,
  );
  await page.getByRole("link", { name: "Canvas" }).click();
  const canvas = page.getByRole("region", { name: "Canvas" });

  await page
    .getByRole("region", { name: "Palette" })
    .getByRole("button", { name: "Standardize" })
    .dragTo(canvas.getByRole("button", { name: "The source" }));
  await page.getByRole("dialog").getByLabel("Column", { exact: true }).selectOption("product");
  await editorOf(page).apply();

  await expect(canvas.locator("[data-part=steps] strong")).toHaveText(["Standardize", "Trim"]);
});

test("downloads what the label says, and no formula for a spreadsheet", async ({ page }) => {
  const { choose, download } = screensOf(page);
  const text = "sum,amount\n=1+1,-2\n+49 30,5\n";
  await openDraft(page, unique("label"), `source: {file: ${await uploaded(page, "sums.csv", text)}}\n`);
  await page.getByLabel("What the line does").selectOption("Keep rows");
  await page.getByRole("textbox", { name: "Formula line" }).fill("amount > 0");
  await expect(page.getByText("Preview: 1 row filtered out")).toBeVisible();

  const plain = await download(() => choose("Download", "As plain data"));
  const exact = await download(() => choose("Download", "Unaltered"));

  expect(plain.toString()).toBe("sum,amount\n'=1+1,-2\n'+49 30,5\n");
  expect(exact.toString()).toBe(text);
  expect(csvOf({ header: ["@a"], rows: [["=1+1"], ["+4930"], ["-2"], [-2]] })).toBe(
    "'@a\n'=1+1\n'+4930\n-2\n-2\n",
  );
});

test("marks what is only a sample's, and computes it on all rows", async ({ page }) => {
  const editor = editorOf(page);
  const { button, dialog } = screensOf(page);
  const rows = Array.from({ length: 12_000 }, (_, row) => (row < 10_000 ? "near,1" : "far,7"));
  const file = await uploaded(page, "trips.csv", ["kind,delay", ...rows].join("\n"));
  const dataset = unique("kinds");
  await page.request.put(`/api/datasets/${dataset}?file=kinds.csv`, {
    data: Buffer.from("kind,fee\nnear,3\n"),
  });
  await openDraft(
    page,
    unique("mean"),
    `source: {file: ${file}}\nsteps: [{op: aggregate, values: {mean: mean(delay), rows: count()}}]\n`,
  );
  const mark = page.getByText("These figures are of a sample of 10,000 rows");

  await expect(mark).toBeVisible();
  await expect(editor.steps).toContainText(["of the sample"]);
  await inspect(page, "partial");
  await button("Compute on all rows").click();
  await expect(editor.grid.getByRole("gridcell")).toHaveText(["2", "12000"]);
  await expect(mark).toBeHidden();

  await page.getByRole("button", { name: /trips.*file/ }).click();
  await editor.header("delay").click();
  await expect(editor.panel.locator("optgroup[label='Keeps every value of the sample']")).toBeAttached();
  await editor.header("kind").click();
  await editor.startStep("join");
  await dialog.getByRole("combobox", { name: "Dataset", exact: true }).selectOption(dataset);
  await expect(dialog.getByRole("definition").nth(1)).toHaveText("0 0%");
  await dialog.getByRole("button", { name: "Compute on all rows" }).click();
  await expect(dialog.getByRole("definition")).toHaveText(["10,000 83.3%", "2,000 16.7%", "12,000"]);
});
