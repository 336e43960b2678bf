import { csv, editorOf } from "./editor";
import { screensOf } from "./screens";
import { expect, inspect, test, unique } from "./studio";

test("a dataset keeps its reading options, and its rows while a draft reads them", async ({
  page,
  request,
}) => {
  const { dialog, button, link, confirm, choose } = screensOf(page);
  const name = unique("chapters");
  const drop = (text: string) => dialog.getByLabel(/Drop a file here/).setInputFiles(csv("more.csv", text));
  await request.put(`/api/datasets/${name}`, {
    params: { file: "a.csv", options: "{types: lock_all}" },
    data: "code\n1.1\n",
  });
  await request.put(`/api/projects/default/drafts/${name}-look`, {
    data: { base: 0, flow: `name: ${name}-look\nsource: {dataset: ${name}}\n`, extras: {} },
  });
  await page.goto(`/projects/default/datasets/${name}`);
  await expect(link(`${name}-look`)).toBeVisible();

  await button("Replace").click();
  await drop("code\n1.10\n2.5\n");
  await expect(dialog.getByLabel("Types")).toHaveValue("lock_all");
  await confirm("Replace");
  await expect(page.getByText("2 rows × 1 column")).toBeVisible();
  expect(await (await request.get(`/api/datasets/${name}`)).json()).toMatchObject({
    columns: [{ type: "string" }],
  });

  await button("Replace").click();
  await drop("code\n");
  await dialog.getByRole("button", { name: "Replace" }).click();
  await expect(dialog.getByRole("alert")).toContainText(`no rows for the draft ${name}-look`);
  await expect(dialog).not.toContainText("--force");
  await inspect(page, "emptying");
  await dialog.getByLabel("Empty it all the same").check();
  await confirm("Replace");
  await expect(page.getByText("0 rows × 1 column")).toBeVisible();

  await choose(`More for ${name}`, "Delete");
  await dialog.getByRole("button", { name: "Delete" }).click();
  await expect(dialog.getByRole("alert")).toContainText(`in use by the draft ${name}-look`);
  await dialog.getByLabel("Delete it all the same").check();
  await confirm("Delete");
  await request.delete(`/api/projects/default/drafts/${name}-look`);
});

test("an import shows what it would lose, and can make a copy with the uploaded files", async ({
  page,
  request,
}) => {
  const { dialog, button, rows, confirm } = screensOf(page);
  const project = unique("quay");
  const api = `/api/projects/${project}`;
  await request.put(api);
  await request.post(`${api}/files`, {
    params: { name: `${project}.csv` },
    data: Buffer.from("town\nVigo\n"),
  });
  const flow = `name: look\nproject: ${project}\nsource: {file: uploads/${project}.csv}\n`;
  await request.put(`${api}/drafts/look`, { data: { base: 0, flow, extras: {} } });
  const buffer = await (await request.get(`${api}/export`)).body();
  await request.put(`${api}/drafts/look`, {
    data: { base: 1, flow, extras: { "chart:a": { kind: "bar" } } },
  });
  await request.delete(`${api}/files`, { params: { path: `uploads/${project}.csv` } });

  await page.goto("/projects");
  await button("Import").click();
  await dialog
    .getByLabel(/Drop an export/)
    .setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer });
  await expect(dialog).toContainText("The draft look loses a chart");
  await expect(dialog.getByRole("button", { name: "Import" })).toBeDisabled();
  await inspect(page, "import-plan");

  await dialog.getByLabel("Import it as").fill(`${project}-copy`);
  await expect(rows(`What changes in ${project}-copy`)).toHaveCount(3);
  await confirm("Import");
  await page.goto(`/projects/${project}-copy/drafts/look`);
  await expect(editorOf(page).cell("Vigo")).toBeVisible();
  expect(await (await request.get(`${api}/drafts/look`)).json()).toMatchObject({ revision: 2 });

  const job =
    "{name: look-explore, description: Mine., flow: {name: a, source: {file: a.csv}, targets: [{file: b.csv}]}}";
  await request.put(`${api}-copy/jobs/look-explore`, { data: job });
  await page.goto(`/projects/${project}-copy/drafts/look/explore`);
  await page.getByRole("radio", { name: "Complete data" }).click();
  const saved = page.waitForResponse(/jobs\/look-explore-2$/);
  await button("Run a profile job").click();
  await saved;
  expect(await (await request.get(`${api}-copy/jobs/look-explore`)).json()).toMatchObject({
    description: "Mine.",
  });
});
