import { openDraft } from "./editor";
import { test } from "./flows";
import { produce } from "./kafka";
import { screensOf } from "./screens";
import { expect } from "./studio";

const step = (limit: number) =>
  `{op: formula, column: ratio, expression: "key('Constants.top') / n", on_error: fail, constants: {top: ${limit}}}`;

test("publishes over the version that it showed, once, and says what will happen", async ({ page, flow }) => {
  const { dialog, button } = screensOf(page);
  const changes = (sign: string) => dialog.getByRole("listitem").filter({ hasText: sign });
  await produce(flow.input, { n: 1 });
  await flow.publish(step(10));
  await page.request.post(`${flow.address}/pause`);
  await openDraft(page, flow.name, flow.body(step(10)));

  await test.step("someone publishes while the dialog is open", async () => {
    await button("Publish").click();
    await expect(dialog).toContainText("The flow stays paused");
    await expect(dialog).toContainText("Nothing differs");
    await flow.publish(step(20));
    await dialog.getByRole("button", { name: "Publish" }).click();
    await expect(dialog.getByRole("alert")).toContainText("from version 1 to 2");
    await expect(changes("Removed:")).toContainText("top: 20");
    await expect(changes("Added:")).toContainText("top: 10");
    expect(await flow.status()).toMatchObject({ version: 2, error: null });
  });

  await test.step("the request reaches the server twice, and its first answer is lost", async () => {
    await dialog.getByRole("checkbox").check();
    await page.route(`**${flow.address}?*`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await dialog.getByRole("button", { name: "Publish" }).click();
    await expect(dialog.getByRole("alert")).toContainText("does not answer");
    await dialog.getByRole("button", { name: "Publish" }).dblclick();
    await expect(page.getByText("Version 3", { exact: true })).toBeVisible();
    expect(await flow.status()).toMatchObject({ version: 3, state: "paused" });
  });

  await test.step("a failed flow fails again", async () => {
    await produce(flow.input, { n: 0 });
    await button("Resume").dblclick();
    await button("Try again").click({ timeout: 90_000 });
    await expect(page.getByText(`${flow.name} is still stopped`)).toBeVisible({ timeout: 60_000 });
  });
});
