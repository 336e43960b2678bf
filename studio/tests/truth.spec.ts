import { loadDataset, test } from "./flows";
import { produce } from "./kafka";
import { fitsWidth, screensOf } from "./screens";
import { expect, inspect, unique } from "./studio";

test("keeps a monitor's past, and marks the figures as old while the server or Kafka is away", async ({
  page,
  flow,
}) => {
  const { rows } = screensOf(page);
  const heading = page.getByRole("heading", { level: 1 }).locator("..");
  await produce(flow.input, { n: 1 });
  await flow.publish(
    "",
    "monitors: [{type: volume, window: 4s, above: 2}, {type: schema_change, baseline: {to: 2020-01-01}}, {type: drift, above: 0.5, baseline: {to: 2099-01-01}}]",
  );
  await flow.reaches({ state: "running", counts: { out: 1 } });
  await flow.open();
  await expect(rows("Monitors")).toContainText(["Volume", "No baseline yet", "Fine"], { timeout: 120_000 });

  await test.step("see a breach begin and end", async () => {
    await expect(async () => {
      await produce(flow.input, { n: 2 }, { n: 3 }, { n: 4 });
      await expect(heading).toContainText("Alert: Volume", { timeout: 1500 });
    }).toPass();
    await expect(heading).not.toContainText("Alert");
    await expect(rows("Past alerts").first()).toContainText("Volume");
    await fitsWidth(page, 390, "flow-phone");
    await page.setViewportSize({ width: 1440, height: 900 });
  });

  await test.step("lose Kafka, then the server, and get them back", async () => {
    const alert = page.getByRole("alert");
    const json = { message: "Kafka at broker:9092 does not answer", problems: [] };
    await page.route("**/api/**", (route) => route.fulfill({ status: 503, json }));
    await expect(alert).toContainText(
      /^Kafka at broker:9092 does not answer.*as it was at [\d:]+, \d+ s ago/,
    );
    await expect(heading).toContainText("Unknown");
    await page.route("**/api/**", (route) => route.abort());
    await expect(alert).toContainText("The server does not answer");
    await inspect(page, "outage");
    await page.unrouteAll();
    await expect(heading).toContainText("Running");
    await expect(alert).toBeHidden();
  });
});

test("lists a flow that was refused, in words for a page, and profiles each of two files", async ({
  page,
  flow,
}) => {
  const { dialog, button, link, rows } = screensOf(page);
  const publish = (text: string) => page.request.put(flow.address, { data: `name: ${flow.name}\n${text}` });
  const main = page.getByRole("main");
  await produce(flow.input, { n: 1 }, { n: 2 });
  await publish(flow.body("{op: trimm, column: n}"));
  await page.goto("/projects/default/flows");
  await expect(rows("Flows").filter({ hasText: flow.name })).toContainText("Refused");
  await link(flow.name).click();
  await expect(page.getByRole("alert")).toContainText(/did you mean "trim"/);
  await expect(main).not.toContainText("^");
  await publish("steps: [{op: trim");
  await expect(page.getByRole("alert")).toContainText("not valid YAML: a comma or a closing } is missing");

  await flow.publish(`{op: validate, column: n, dataset: ${unique("absent")}}`);
  await button("Edit the steps").click();
  await button("Publish").click();
  await expect(dialog.getByRole("alert")).toContainText("load it under Datasets");

  const files = [`${flow.name}/all.jsonl`, `${flow.name}/two.jsonl`];
  await expect(
    await publish(
      `source: {topic: ${flow.input}}\ntargets: [{file: ${files[0]}}, {file: ${files[1]}, when: n > 1}]`,
    ),
  ).toBeOK();
  await flow.open("profile");
  const profiled = page.getByRole("status", { name: "Rows profiled" });
  await expect(profiled).toHaveText("2 rows", { timeout: 120_000 });
  await page.getByLabel("Target").selectOption({ index: 1 });
  await expect(profiled).toHaveText("1 row");
});

test("traces a dataset into another project, and keeps one that changed while it was being deleted", async ({
  page,
}) => {
  const { dialog, button, choose } = screensOf(page);
  const [name, other] = [unique("ports"), unique("other")];
  await loadDataset(page, name, "code\nNOOSL\n");
  await page.request.put(`/api/projects/${other}`);
  const data = `name: ${other}\nflow: {name: f, source: {dataset: ${name}}, targets: [{file: ${other}.csv}]}`;
  await expect(await page.request.put(`/api/projects/${other}/jobs/${other}`, { data })).toBeOK();
  await page.goto("/projects/default/lineage");
  await expect(page.getByTitle(other, { exact: true })).toContainText(`Job in ${other}Fed by ${name}`);
  await expect(await page.request.delete(`/api/projects/${other}`, { params: { force: true } })).toBeOK();

  await page.goto(`/projects/default/datasets/${name}`);
  await choose(`More for ${name}`, "Delete");
  await expect(dialog).toBeVisible();
  await loadDataset(page, name, "code\nESVGO\n");
  await button("Delete").click();
  await expect(dialog.getByRole("alert")).toContainText("from version 1 to 2");
  await expect(page.getByText("ESVGO")).toBeAttached();
  await button("Delete").click();
  await expect(page).toHaveURL(/\/datasets$/);
});
