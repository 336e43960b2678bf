import type { Page } from "@playwright/test";
import { editorOf, openDraft, uploaded } from "./editor";
import { loadDataset } from "./flows";
import { fitsWidth, screensOf } from "./screens";
import { expect, inspect, test, unique } from "./studio";

const JOBS = "/api/projects/default/jobs";
const read = async (page: Page, address: string) => (await page.request.get(address)).json();

test("schedules a job at once, runs it once for a double click, and says what each run wrote", async ({
  page,
}) => {
  const { dialog, button, rows, figure, confirm } = screensOf(page);
  const name = unique("totals");
  const file = await uploaded(page, `${name}.csv`, `shop\n${"north\nsouth\nwest\n".repeat(40)}`);
  const steps = "steps: [{op: aggregate, by: shop, values: {n: count()}}]";
  await openDraft(page, name, `source: {file: ${file}}\n${steps}\ntargets: [{dataset: ${name}}]`);

  await test.step("choose a mode and a time that is still to come", async () => {
    await button("Run as a job").click();
    await button("Schedule").click();
    await dialog.getByLabel("It runs").selectOption("Once");
    await expect(button("Save")).toBeDisabled();
    await dialog.getByLabel(`In the dataset ${name}, each run`).selectOption("Replaces its rows");
    await dialog.getByLabel("Date and time").fill("2020-01-31T09:30");
    await button("Save").click();
    await expect(dialog.getByRole("alert")).toContainText("This time has passed");
    await inspect(page, "schedule");
    await dialog.getByLabel("Date and time").fill("2099-01-31T09:30");
    await confirm("Save");
    await expect(page.getByText("It has not run yet")).toBeVisible();
    expect((await read(page, `${JOBS}/${name}`)).text).toContain("mode: overwrite");
  });

  await test.step("have the second click arrive after the first run has started", async () => {
    let sent = 0;
    await page.route(`**${JOBS}/${name}/runs`, async (route) => {
      if (route.request().method() === "POST" && ++sent === 2) {
        await expect.poll(async () => (await read(page, `${JOBS}/${name}`)).last?.started).toBeTruthy();
      }
      await route.continue();
    });
    await button("Run now").evaluate((element: HTMLElement) => [element.click(), element.click()]);
    await expect(figure("Written")).toHaveText("3", { timeout: 90_000 });
    await expect(figure("Read")).toHaveText("120");
    expect(sent).toBe(2);
    expect(await read(page, `${JOBS}/${name}/runs`)).toHaveLength(1);
  });

  await test.step("change the targets, and look at the old run on a phone", async () => {
    const data = `name: ${name}\nflow: {name: f, source: {file: ${file}}, targets: [{file: ${name}-other.csv}]}`;
    await expect(await page.request.put(`${JOBS}/${name}`, { data })).toBeOK();
    await expect(page.getByRole("list", { name: "What it does" })).toContainText("-other.csv");
    await expect(rows("What it wrote").getByRole("cell")).toHaveText([
      `The dataset ${name}`,
      "3",
      "in place of its rows",
    ]);
    await fitsWidth(page, 390, "job-phone");
  });

  await test.step("have someone save the job while it is being deleted", async () => {
    await button("Delete the job").click();
    const data = `name: ${name}\nflow: {name: f, source: {file: gone.csv}, targets: [{file: b.csv}]}`;
    await expect(await page.request.put(`${JOBS}/${name}`, { data })).toBeOK();
    await button("Delete").click();
    await expect(dialog.getByRole("alert")).toContainText("from version 2 to 3");
    await confirm("Cancel");
  });

  await test.step("read why a run failed, with no caret and no path of the server", async () => {
    await button("Run now").click();
    await expect(page.getByRole("alert")).toHaveText(/^(Line \d+: )?gone\.csv cannot be read[^^]*$/, {
      timeout: 90_000,
    });
  });
});

test("explores ids exactly, beside a job of the same name, and tells when the data is replaced", async ({
  page,
}) => {
  const { button, link, rows } = screensOf(page);
  const name = unique("ids");
  const header = "id,a_rather_long_name_for_a_moment,contact,amount";
  const line = (id: string, n: number) =>
    `${id},2026-01-0${n}T09:30:00Z, somebody.${n}@example.com,${n}234567.25\n`;
  await loadDataset(page, name, `${header}\n${line("9007199254740993", 1)}${line("1234567890123456789", 2)}`);
  await openDraft(page, name, `source: {dataset: ${name}}`);
  const ids = rows("Profile of each column").filter({ hasText: /^id/ });

  await test.step("add a suggested step once for a double click", async () => {
    const editor = editorOf(page);
    await editor.header("contact").click();
    await editor.panel
      .getByRole("button", { name: /^Apply at once/ })
      .first()
      .dblclick();
    await expect(editor.steps.first()).toBeVisible();
    await editor.saved();
    await expect(editor.steps).toHaveCount(1);
  });

  await test.step("read the ids in a table that fits", async () => {
    await link("Profile").click();
    await expect(ids).toContainText("9007199254740993");
    await expect(ids).toContainText("1234567890123456789");
    await fitsWidth(page, 1280, "profile-1280");
  });

  await test.step("profile all rows, and replace them", async () => {
    const data = `name: ${name}-explore\nflow: {name: f, source: {dataset: ${name}}, targets: [{file: kept.csv}]}`;
    await expect(await page.request.put(`${JOBS}/${name}-explore`, { data })).toBeOK();
    await link("Explore").click();
    await page.getByRole("radio", { name: "Complete data" }).click();
    await button("Run a profile job").click();
    await expect(ids).toContainText("1234567890123456789", { timeout: 90_000 });
    expect((await read(page, `${JOBS}/${name}-explore`)).text).toBe(data);
    await expect(page.getByText("out of date")).toBeHidden();
    await page.getByRole("radio", { name: "Sample" }).click();
    const amounts = rows("Profile of each column").filter({ hasText: /^amount/ });
    await expect(amounts).toContainText("2234567.25");
    await loadDataset(page, name, `${header}\n${line("77", 3)}${line("78", 4)}`);
    await expect(amounts).toContainText("4234567.25");
    await page.getByRole("radio", { name: "Complete data" }).click();
    await expect(page.getByText(`out of date, as the dataset ${name} changed since`)).toBeVisible();
  });

  await test.step("open a chart on a phone", async () => {
    await link("Charts").click();
    await button("Bar").click();
    await fitsWidth(page, 390, "chart-phone");
    await expect
      .poll(async () => (await page.getByRole("img", { name: /./ }).first().boundingBox())?.width)
      .toBeGreaterThan(340);
  });
});
