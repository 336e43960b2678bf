import { loadDataset, test } from "./flows";
import { produce, recordsOf } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect } from "./studio";

test("settles exactly the rejects that were ticked, and corrects a record in its types", async ({
  page,
  flow,
}) => {
  const { dialog, button, rows, confirm } = screensOf(page);
  const groups = rows("Groups of rejects");
  const order = (id: number, product: string) => ({ id, product, qty: 1, zip: "10115", shop: "north" });
  const cut = (bytes: number) => JSON.stringify({ note: "x".repeat(200) }).slice(0, bytes);

  await loadDataset(page, flow.name, "product,aisle\nJib,4\n");
  await produce(
    flow.input,
    order(1, "Jib"),
    ...[12, 120, 124].map(cut),
    ...["Kayak", "kayak", "KAYAK"].map((product, n) => order(2 + n, product)),
    { id: 5, product: "Jib", qty: "five", zip: null, note: "ring\r\ntwice" },
  );
  const lookup = `dataset: ${flow.name}, ignore_case: true`;
  await flow.publish(`{op: formula, column: pairs, expression: qty * 2},
    {op: validate, column: product, ${lookup}}, {op: join, keys: {product: product}, ${lookup}}`);
  await flow.reaches({ state: "running", counts: { rejected: 7 } });
  await flow.open("rejects");

  await test.step("replay and discard one group, beside similar ones and a newcomer", async () => {
    await groups.first().getByRole("checkbox").check();
    await button("Replay").click();
    await expect(page.getByText("1 rejected again.", { exact: true })).toBeVisible();
    await groups.getByRole("checkbox", { name: /byte 12$/ }).check();
    await button("Discard").click();
    await expect(dialog).toContainText("Discard 1 record?");
    await produce(flow.input, cut(12));
    await flow.reaches({ counts: { rejected: 8 } });
    await confirm("Discard");
    await expect(page.getByText("1 discarded.", { exact: true })).toBeVisible();
    await expect(groups).toHaveCount(7);
  });

  await test.step("learn that someone discarded one while another arrived", async () => {
    await page.request.post(`${flow.address}/rejects/discard`, { params: { reason: "124" } });
    await produce(flow.input, cut(30));
    await expect(page.getByText("out of date: 1 reject settled since, and 1 newer")).toBeVisible();
    await button("Show them as they are").click();
    await expect(groups.filter({ hasText: "124" })).toHaveCount(0);
  });

  await test.step("add three spellings of one key", async () => {
    for (const group of await groups.filter({ hasText: /kayak/i }).all())
      await group.getByRole("checkbox").check();
    await button(`Add to ${flow.name}`).click();
    await confirm("Add and replay");
    await expect(page.getByText("3 written.", { exact: true })).toBeVisible();
    expect(await (await page.request.get(`/api/datasets/${flow.name}`)).json()).toMatchObject({ rows: 2 });
  });

  await test.step("correct a number, a null, a text of two lines and absent fields", async () => {
    await groups.getByRole("link", { name: /five/ }).click();
    await expect(rows("Records")).toContainText("five");
    await button("Correct this record").click();
    await dialog.getByLabel("qty").fill("5");
    await expect(dialog.getByRole("status")).toContainText("five");
    await dialog.getByLabel("zip").fill("20095");
    await dialog.getByLabel("shop").fill("south");
    await dialog.getByLabel("note").press("Control+End");
    await dialog.getByLabel("note").pressSequentially("!");
    await button("Add a field").click();
    await dialog.getByLabel("What the new field is called").fill("gate");
    await page.keyboard.press("Enter");
    await dialog.getByLabel("gate").fill("7");
    await button("Type of gate: Number").click();
    await page.getByRole("menuitem", { name: "Text" }).click();
    await inspect(page, "correct-types");
    await confirm("Replay it");
    await expect(page.getByText("1 written.", { exact: true })).toBeVisible();

    const written = await recordsOf(flow.output);
    expect(written).toHaveLength(5);
    expect(written.at(-1)).toMatchObject({
      qty: 5,
      zip: "20095",
      shop: "south",
      note: "ring\r\ntwice!",
      gate: "7",
    });
  });
});

test("warns before a late row corrects a window, and shows the windows that were rejected", async ({
  page,
  flow,
}) => {
  const { button } = screensOf(page);
  const times = ["00:01", "05:00", "05:01", "05:02", "05:03"];
  await produce(flow.input, ...times.map((time) => ({ at: `2020-03-01T10:${time}Z` })));
  await flow.publish(
    `{op: aggregate, window: {size: 1m, time: at}, values: {n: count()}}, {op: assert, that: n > 1}`,
  );
  await flow.reaches({ windows: { rejected: 1 } });
  await produce(flow.input, { at: "2020-03-01T10:00:02Z" });
  await flow.reaches({ state: "running", counts: { rejected: 1 } });

  await flow.open();
  await expect(page.getByText("1 record and 1 window did not pass.")).toBeVisible();
  await inspect(page, "rejected-windows");
  await flow.open("rejects");
  await expect(page.getByText(`${flow.output} appends: it gets a second row`)).toBeVisible();
  await inspect(page, "replay-warning");
  await button("Replay all").click();

  await expect.poll(() => recordsOf(flow.output)).toMatchObject([{ n: 2 }]);
});
