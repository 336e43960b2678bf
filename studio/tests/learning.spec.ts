import { editorOf, openDraft, uploaded } from "./editor";
import { test } from "./flows";
import { produce, recordsOf } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect, unique } from "./studio";

test("makes a column by example, and asks about the row that the examples leave open", async ({ page }) => {
  const { dialog, button } = screensOf(page);
  const { cell, header, steps } = editorOf(page);
  const name = unique("by-example");
  const rows = "item,price\nred apple,1200.5\nripe pear,7\nbig sweet plum,35.25\n";
  await openDraft(page, name, `source: {file: ${await uploaded(page, `${name}.csv`, rows)}}`);

  await header("item").click({ button: "right" });
  await page.getByRole("menuitem", { name: "New column by example" }).click();
  await dialog.getByLabel("Name").fill("label");
  await dialog.getByRole("checkbox", { name: "price" }).check();
  await dialog.getByLabel("Row 1 should be").fill("APPLE: 1,200.50");
  await expect(dialog.getByLabel("Row 2 should be")).toHaveAttribute("placeholder", "PEAR: 7.00");
  await expect(dialog).toContainText("The examples do not settle 1 row");
  await inspect(page, "by-example");

  await dialog.getByRole("button", { name: "SWEET: 35.25" }).click();
  await expect(dialog.getByRole("list", { name: "Steps found" })).toContainText("split(item, ' ')[1]");
  await expect(dialog).not.toContainText("do not settle");
  await button("Add the step").click();
  await expect(steps.filter({ hasText: "label" })).toHaveCount(1);
  await expect(cell("PEAR: 7.00")).toBeVisible();
  await expect(cell("SWEET: 35.25")).toBeVisible();
});

test("mends 500 dates in a second format from one corrected record", async ({ page, flow }) => {
  const { dialog, button, rows, confirm, figure } = screensOf(page);
  const iso = (id: number) => new Date(Date.UTC(2025, 0, 1 + id)).toISOString().slice(0, 10);
  const dotted = (id: number) => iso(id).split("-").toReversed().join(".");
  const ids = Array.from({ length: 600 }, (_, id) => id);
  await produce(
    flow.input,
    ...ids.map((id) => ({ id, day: id < 500 ? dotted(id) : iso(id) })),
    { id: 600, day: "soon" },
    { id: 601, day: "31.02.2025" },
  );
  await flow.publish("{op: convert, column: day, to: date}");
  await flow.reaches({ state: "running", counts: { out: 100, rejected: 502 } });
  await flow.open("rejects");

  // Here day and month could swap; the other rejects show which is meant.
  await rows("Groups of rejects")
    .getByRole("link", { name: /01\.01\.2025/ })
    .first()
    .click();
  await button("Correct this record").click();
  await dialog.getByLabel("day").fill("2025-01-01");
  await expect(dialog).toContainText("It mends 500 of the 502 open rejects");
  await button("Mend all like it…").click();
  await expect(figure("The same", dialog)).toHaveText("102");
  await expect(figure("Newly accepted", dialog)).toHaveText("500");
  await expect(figure("Changed", dialog)).toHaveText("0");
  await inspect(page, "mend-all");
  await confirm("Publish and replay");
  await expect(page.getByText("500 written, 2 rejected again.", { exact: true })).toBeVisible();

  await produce(flow.input, { id: 602, day: "5.3.2027" });
  await flow.reaches({ version: 2, counts: { out: 601, rejected: 2 } });
  const written = (await recordsOf(flow.output)) as { id: number }[];
  expect(written.toSorted((a, b) => a.id - b.id)).toEqual([
    ...ids.map((id) => ({ id, day: iso(id) })),
    { id: 602, day: "2027-03-05" },
  ]);
});
