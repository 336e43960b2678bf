import { csv, editorOf } from "./editor";
import { screensOf } from "./screens";
import { expect, inspect, test, unique } from "./studio";

test("fills a project with a dataset, a connection and a job, and moves it by an export", async ({
  page,
}) => {
  test.slow();
  const editor = editorOf(page);
  const { dialog, button, link, section, rows, confirm, choose, download } = screensOf(page);
  const project = unique("harbour");
  const ports = unique("ports");
  const job = `${ports}-clean`;
  const drop = (text: string) => dialog.getByLabel(/Drop a file here/).setInputFiles(csv("more.csv", text));

  await test.step("create the project", async () => {
    await page.goto("/");
    await choose("Project: default", "All projects");
    await button("New project").click();
    await dialog.getByLabel("Name").fill(project);
    await confirm("Create");
    await expect(page.getByText("No flow is published yet")).toBeVisible();
  });

  await test.step("load a dataset in a format of one's own choosing", async () => {
    await section("Datasets");
    const text = "code;town;berths\nNOOSL;Oslo;4\nESVGO;<b>Vigo</b>;0\ntotal;;9\n";
    await page.getByLabel(/Drop a file here/).setInputFiles(csv(`${ports}.csv`, text));
    await expect(editor.cell("total")).toBeVisible();
    await dialog.getByLabel("Lines below it").fill("1");
    await expect(editor.cell("total")).toBeHidden();
    await inspect(page, "new-dataset");
    await confirm("Create");
    await expect(page.getByText("2 rows × 3 columns")).toBeVisible();
    await expect(editor.cell("<b>Vigo</b>")).toBeVisible();
  });

  await test.step("add to it, replace it and roll back", async () => {
    await button("Add rows").click();
    await drop("code,town\nITGOA,Genoa\n");
    await confirm("Add");
    await expect(editor.cell("Genoa")).toBeVisible();
    await button("Replace").click();
    await drop("code,town\nKRPUS,Busan\n");
    await confirm("Replace");
    await expect(editor.cell("Busan")).toBeVisible();
    await button("Roll back to version 2").click();
    await confirm("Roll back");
    await expect(editor.cell("Genoa")).toBeVisible();
    await inspect(page, "dataset");
  });

  await test.step("run a job on it, and schedule that", async () => {
    await button("Clean or explore").click();
    await confirm("Start preparing");
    const formula = page.getByRole("textbox", { name: "Formula line" });
    await page.getByLabel("Column to write").fill("share");
    await formula.fill("100 / berths");
    await expect(page.getByText(/Preview: .*1 row rejected/)).toBeVisible();
    await formula.press("Enter");
    await expect(editor.steps).toHaveCount(1);
    await button("Run as a job").click();
    await button("Run").click();
    await link("Go to the job").click();
    await expect(link(`Download ${project}/${job}.csv`)).toBeVisible({ timeout: 90_000 });
    await button("Schedule").click();
    await dialog.getByLabel("It runs").selectOption("Every week");
    await dialog.getByLabel("Time of day").fill("02:30");
    await confirm("Save");
    await expect(page.getByText(/^Every Monday at 02:30 .*, next/)).toBeVisible();
    await button("Run now").click();
    await button("Cancel the run").click();
    // A run this small may be over before the request to cancel it arrives.
    await expect(rows("Runs")).toHaveText([/Cancelled|Succeeded/, /Succeeded/]);
    await link("Run 1").click();
    await expect(page.getByRole("log")).toContainText("3 in, 2 out");
    await expect(rows("The first rejects")).toContainText(["ESVGO"]);
    const reject = JSON.parse((await download(() => link("Download 1 reject").click())).toString());
    expect(reject).toMatchObject({ row: 2, step: "formula" });
    await inspect(page, "job");
    await section("Jobs");
    await expect(rows("Jobs")).toHaveText([/Every Monday/]);
    await inspect(page, "jobs");
  });

  await test.step("keep a dataset that is in use", async () => {
    await section("Datasets");
    await expect(rows("Datasets")).toContainText([job]);
    await inspect(page, "datasets");
    await link(ports).click();
    await choose(`More for ${ports}`, "Delete");
    await button("Delete").click();
    await expect(dialog.getByRole("alert")).toContainText(`is in use by the job ${job}`);
    await confirm("Cancel");
  });

  await test.step("connect a folder and browse it", async () => {
    await section("Connections");
    await button("New connection").click();
    await dialog.getByLabel("Name", { exact: true }).fill("outbox");
    await inspect(page, "new-connection");
    await dialog.getByRole("radio", { name: "Folder" }).click();
    await dialog.getByRole("textbox", { name: "Folder" }).fill(project);
    await confirm("Save and test");
    await expect(page.getByText("It works.")).toBeVisible();
    await inspect(page, "connections");
    await link("outbox").click();
    await expect(rows("Contents")).toContainText([`${job}.csv`]);
    await inspect(page, "connection");
  });

  await test.step("trace what feeds what, and find out why a flow waits", async () => {
    const published = await page.request.put(`/api/flows/${project}`, {
      data: `name: ${project}
project: ${project}
source: {topic: ${project}.in}
steps: [{op: validate, column: code, dataset: ${ports}}]
targets: [{topic: ${project}.out}]
monitors: [{type: silence, window: 10m}]`,
    });
    await expect(published).toBeOK();
    await section("Datasets");
    await button("From a table or topic").click();
    await dialog.getByRole("radio", { name: "Topic" }).click();
    await editor.pick(dialog.getByRole("combobox", { name: "Topic" }), "demo.callbacks");
    await dialog.getByLabel("Keep it up to date").uncheck();
    await dialog.getByLabel("Name").fill(`${project}-calls`);
    await confirm("Create");
    await section("Lineage");
    const box = (name: string) =>
      page.getByRole("group", { name: "Lineage graph" }).getByTitle(name, { exact: true });
    await expect(box(project)).toContainText(`Fed by ${ports}, ${project}.in`);
    await expect(box(`${project}-calls`)).toContainText("Fed by demo.callbacks");
    await box(job).hover();
    await expect(page.locator("[data-lit] b")).toHaveText([ports, job, `${project}/${job}.csv`]);
    await inspect(page, "lineage");
    await box(project).click();
    await expect(page.getByRole("status").filter({ hasText: "waits for something" })).toContainText(
      `${project}.in`,
    );
    await expect(rows("Monitors")).toContainText(["Silence"]);
    await inspect(page, "waiting-flow");
  });

  await test.step("export the project, delete it and import it", async () => {
    await choose(`Project: ${project}`, "All projects");
    const row = rows("Projects").filter({ hasText: project });
    const remove = async () => {
      await choose(`More for ${project}`, "Delete");
      await dialog.getByLabel("Type its name").fill(project);
      await confirm("Delete");
      await expect(row).toHaveCount(0);
    };
    const buffer = await download(() => choose(`More for ${project}`, "Export"));
    await remove();
    await button("Import").click();
    await dialog
      .getByLabel(/Drop an export/)
      .setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer });
    await expect(rows(`What changes in ${project}`).filter({ hasText: job }).first()).toContainText("New");
    await confirm("Import");
    await expect(row.getByRole("cell")).toHaveText([project, "", "1", "1", "1", "2", "1", ""]);
    await inspect(page, "projects");
    await remove();
  });
});
