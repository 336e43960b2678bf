import { test } from "./flows";
import { produce } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect } from "./studio";

test("traces a record from its output, its origin and its reject", async ({ page, flow }) => {
  const { button, link, rows } = screensOf(page);
  const heading = (name: string) => page.getByRole("heading", { name, exact: true });
  await produce(flow.input, { s: " <b>a", n: 2 }, { s: "b", n: 1 }, { s: "c", n: 9 });
  await flow.publish(`{op: trim, id: tidy, column: s}, {op: filter, id: big, keep: n > 1},
    {op: assert, id: small, that: n < 9}`);
  await flow.reaches({ counts: { out: 1, filtered: 1, rejected: 1 } });
  await flow.publish("");

  await flow.open("trace");
  await rows("Last outputs").getByRole("link").click();
  await expect(heading("Written")).toBeVisible();
  await expect(rows("Steps").first()).toContainText('s " <b>a" → "<b>a"');
  await inspect(page, "trace");

  await page.getByLabel("The record's origin").fill(`${flow.input}/0/1`);
  await button("Trace").click();
  await expect(heading("Filtered out at big")).toBeVisible();
  await expect(page.getByText(`${flow.input}/0/1 · version 1`)).toBeVisible();

  await page.getByRole("radio", { name: "Key" }).click();
  await page.getByLabel("The record's key").fill("none");
  await button("Trace").click();
  await expect(page.getByRole("alert")).toContainText("has this key");

  await link("Rejects").click();
  await rows("Groups of rejects").getByRole("link").click();
  await button("Trace this record").click();
  await expect(heading("Rejected at small")).toBeVisible();
});
