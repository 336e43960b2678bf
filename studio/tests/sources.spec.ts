import { test } from "./flows";
import { produce, recordsOf } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect } from "./studio";

test("profiles and mends the second source of a flow, and leaves the first alone", async ({ page, flow }) => {
  const { dialog, button, rows, confirm } = screensOf(page);
  const [east, west] = [`${flow.name}.east`, `${flow.name}.west`];
  await produce(flow.input, { note: "5 pcs" });
  await produce(east, { qty: "1" });
  await produce(west, { qty: "2 pcs" }, { qty: "3" });
  const data = `
    name: ${flow.name}
    profile: true
    sources: {notes: {topic: ${flow.input}}, stock: {topics: [${east}, ${west}]}}
    steps: [{op: convert, input: stock, column: qty, to: integer}]
    targets: [{topic: ${flow.output}}, {input: notes, topic: ${flow.name}.notes}]`;
  await expect(
    await page.request.put(flow.address, { data, headers: { "Content-Type": "application/yaml" } }),
  ).toBeOK();
  await flow.reaches({ state: "running", counts: { out: 3, rejected: 1 } });

  await flow.open("rejects");
  await expect(rows("Groups of rejects")).toContainText(["stock"]);
  await inspect(page, "rejects-by-source");
  await button("Correct this record").click();
  await dialog.getByLabel("qty").fill("2");
  await button("Mend all like it…").click();
  await confirm("Publish and replay");
  await flow.reaches({ version: 2, counts: { out: 4, rejected: 0 } });
  expect(await recordsOf(flow.output)).toContainEqual({ qty: 2 });
  expect(await recordsOf(`${flow.name}.notes`)).toEqual([{ note: "5 pcs" }]);

  await flow.open("profile?side=input");
  await page.getByRole("combobox", { name: "Source" }).selectOption("stock");
  await expect(page.getByText(`${east}, ${west}`)).toBeVisible({ timeout: 120_000 });
  await expect(page.getByRole("link", { name: "qty" })).toBeVisible({ timeout: 120_000 });
  await inspect(page, "profile-by-source");
});
