import type { Page } from "@playwright/test";
import { editorOf, openDraft } from "./editor";
import { produce, recordsOf } from "./kafka";
import { expect, inspect, test, unique } from "./studio";

/** Opens a draft that reads a topic of its own name, and writes NAME.out. */
async function openLiveDraft(page: Page, name: string, ...records: object[]) {
  await produce(name, ...records);
  await openDraft(page, name, `source: {topic: ${name}, start: earliest}\ntargets: [{topic: ${name}.out}]`);
}

async function confirmPublishing(page: Page) {
  await page.getByRole("dialog").getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

/** Tries again after any failure, since the topic is not there until the flow has started. */
async function written(name: string, record: object) {
  const check = async () => expect(await recordsOf(`${name}.out`)).toContainEqual(record);
  await expect(check).toPass({ timeout: 90_000, intervals: [300] });
}

test("a live flow keeps its version of a block until it is published again", async ({ page }) => {
  const flow = unique("parcels");
  const name = unique("weigh").replace("-", "_");
  const editor = editorOf(page);
  const code = page.getByRole("textbox", { name: "Code" });
  const trial = page.getByRole("region", { name: "Try it" });
  const blocks = page.getByRole("link", { name: "Blocks", exact: true });
  await openLiveDraft(page, flow, { kilos: 2 });

  await test.step("make the block, and try it before it is saved", async () => {
    await blocks.click();
    await page.getByRole("link", { name: "New block" }).click();
    await page.getByRole("textbox", { name: "Name", exact: true }).fill(name);
    await page.getByLabel("Description").fill("Works out the postage.");
    await page.getByLabel("Licence or owner").fill("Dispatch");
    await page.getByRole("button", { name: "Add an input" }).click();
    const rate = page.getByRole("group", { name: "Input 2" });
    await rate.getByLabel("name").fill("rate");
    await rate.getByLabel("type").selectOption("integer");
    await rate.getByRole("button", { name: "Rules" }).click();
    await rate.getByLabel("Greatest value").fill("50");
    await page.getByLabel("Output 1: name").fill("postage");
    await page.getByLabel("Output 1: type").selectOption("integer");
    await code.fill("$column * $rat");
    await expect(page.getByRole("group", { name: "Code" })).toContainText('did you mean "rate"');
    await code.fill("$column * $rate");

    await trial.getByLabel("Sample").selectOption(`draft/${flow}`);
    await editor.pick(trial.getByRole("combobox", { name: "Column" }), "kilos");
    await trial.getByLabel("Rate").fill("60");
    await expect(trial).toContainText("Rate must be at most 50");
    await trial.getByLabel("Rate").fill("7");
    await expect(editor.cell("14")).toBeVisible();
    await inspect(page, "block-new");
    await page.getByRole("button", { name: "Save", exact: true }).click();
    await expect(page.getByRole("heading", { name })).toBeVisible();
  });

  await test.step("use it, from the menu, and publish", async () => {
    await page.goto(`/projects/default/drafts/${flow}/canvas`);
    await expect(page.getByRole("list", { name: "Row blocks" })).toContainText(`${name.slice(-6)} custom`);
    await page.getByRole("link", { name: "Data", exact: true }).click();
    await editor.startStep(name);
    await editor.pick(editor.panel.getByRole("combobox", { name: "Column" }), "kilos");
    await editor.panel.getByLabel("Rate").fill("10");
    await editor.apply();
    await page.getByRole("button", { name: "Publish", exact: true }).click();
    await confirmPublishing(page);
    await written(flow, { kilos: 2, postage: 20 });
  });

  await test.step("an edit leaves the running flow as it is", async () => {
    await blocks.click();
    await page.getByRole("link", { name }).click();
    await code.fill("$column * $rate + 1");
    await expect(editor.cell("21")).toBeVisible();
    await page.getByRole("button", { name: "Save as version 2" }).click();
    await expect(page.getByText(`${name} is saved as version 2`)).toBeVisible();
    await expect(page.getByRole("row", { name: flow }).filter({ hasNotText: "A draft" })).toContainText(
      /Version 1.*Behind/,
    );
    await inspect(page, "block-behind");
    await produce(flow, { kilos: 3 });
    await written(flow, { kilos: 3, postage: 30 });
    await blocks.click();
    await expect(page.getByRole("row", { name })).toContainText(/Dispatch.*1 behind/);
    await inspect(page, "blocks");
  });

  await test.step("publishing again brings it in", async () => {
    await page.getByRole("link", { name }).click();
    await page.getByRole("button", { name: "Publish again" }).click();
    await expect(page.getByRole("dialog")).toContainText("postage: 30 → 31");
    await inspect(page, "block-publish");
    await confirmPublishing(page);
    await expect(page.getByRole("row", { name: flow }).filter({ hasNotText: "A draft" })).toContainText(
      /Version 2.*Up to date/,
    );
    await expect
      .poll(async () => (await page.request.get(`/api/flows/${flow}/status`)).json())
      .toMatchObject({ state: "running", version: 2 });
    await produce(flow, { kilos: 4 });
    await written(flow, { kilos: 4, postage: 41 });
  });
  await page.request.delete(`/api/flows/${flow}?force=true`);
});

test("a dplyr command is completed, checked, and published to a live topic", async ({ page }) => {
  const flow = unique("sales");
  const editor = editorOf(page);
  const line = page.getByRole("textbox", { name: "dplyr command" });
  await openLiveDraft(page, flow, { quantity: 3, price: 5 }, { quantity: 0, price: 9 });
  await page.getByLabel("What the line does").selectOption("dplyr");

  await line.fill("filtr(quantity > 0)");
  await expect(line.locator(".cm-lintRange-error")).toHaveText("filtr");
  await expect(page.getByText("did you mean filter()?")).toBeVisible();

  await line.clear();
  await line.pressSequentially("filter(quan");
  await page.getByRole("option", { name: "quantity" }).click();
  await line.pressSequentially(" > 0");
  await page.getByRole("button", { name: "Templates" }).click();
  await page.getByRole("menuitem", { name: /^mutate\(/ }).click();
  await expect(line).toBeFocused();
  await page.keyboard.insertText("total");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText("quantity * price");
  await expect(line).toHaveText("filter(quantity > 0) %>% mutate(total = quantity * price)");
  await expect(editor.cell("15")).toBeVisible();
  await inspect(page, "dplyr");
  await editor.apply();

  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await confirmPublishing(page);
  await produce(flow, { quantity: 2, price: 4 });
  await written(flow, { quantity: 2, price: 4, total: 8 });
  await written(flow, { quantity: 3, price: 5, total: 15 });
  expect(await recordsOf(`${flow}.out`)).toHaveLength(2);
  await page.request.delete(`/api/flows/${flow}?force=true`);
});
