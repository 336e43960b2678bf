import { editorOf, openDraft, uploaded } from "./editor";
import { expect, inspect, test, unique } from "./studio";

const orders = Array.from({ length: 30 }, (_, id) => ({
  id,
  user: { name: ` Buyer ${id}`, age: 20 + id, email: `buyer${id}@example.com` },
  items: [
    { sku: "bolt", qty: 1 + (id % 4) },
    { sku: id % 10 === 0 ? "washer" : "nut", qty: 2 },
  ],
}));

test("opens objects and lists into their fields, and offers steps with the right paths", async ({ page }) => {
  const editor = editorOf(page);
  const button = (name: string | RegExp) => page.getByRole("button", { name });
  const file = await uploaded(
    page,
    `${unique("orders")}.jsonl`,
    orders.map((each) => JSON.stringify(each)).join("\n"),
  );
  await openDraft(page, unique("nested"), `source: {file: ${JSON.stringify(file)}}`);

  await test.step("each field of an object has its own figures and suggestions", async () => {
    await button("Fields of user").click();
    await expect(editor.header("user.email")).toContainText("email");
    await expect(editor.header("user.age").locator("[data-picks]")).toBeVisible();
    await editor.header("user.name").click({ position: { x: 20, y: 12 } });
    await button(/^Apply at once: Trim white space from 30/).click();
    await expect(editor.cell("Buyer 3")).toBeVisible();
    await inspect(page, "nested-object");
    await button("Fields of user").click();
    await expect(editor.header("user.name")).toBeHidden();
  });

  await test.step("a value inside a closed list leads to its path", async () => {
    await editor.grid
      .getByRole("gridcell", { name: /washer/ })
      .first()
      .click();
    await editor.panel.getByRole("button", { name: /items\[\*]\.sku\s*washer/ }).click();
    await expect(editor.panel.getByRole("heading", { name: "items[*].sku" })).toBeVisible();
    await inspect(page, "nested-list");
    await button('Apply at once: Remove rows with "washer"').click();
    await expect(page.getByText(/^27 rows/)).toBeVisible();
  });

  await test.step("so does a value in a list that is open", async () => {
    await editor.grid.getByText("nut", { exact: true }).first().click();
    await button('Apply at once: Treat "nut" as missing').click();
    await expect(editor.grid.getByText("nut", { exact: true })).toHaveCount(0);
    await expect(editor.grid.getByText("bolt", { exact: true }).first()).toBeVisible();
  });

  await test.step("a form offers paths", async () => {
    await page.getByRole("button", { name: "Close" }).first().click();
    await editor.startStep("mask");
    await editor.pick(editor.panel.getByRole("combobox", { name: "Columns" }), "user.email");
    await editor.apply();
    await expect(editor.grid.getByText(/@example/)).toHaveCount(0);
    await expect(editor.steps.filter({ hasText: "user.email" })).toHaveCount(1);
  });
});
