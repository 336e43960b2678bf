import { readFile } from "node:fs/promises";
import { csv, editorOf } from "./editor";
import { screensOf } from "./screens";
import { expect, inspect, test, unique } from "./studio";

const SOME = /^[1-9]/;

test("cleans the demo's topic, publishes it, mends the flow and replays", async ({ page }) => {
  test.slow();
  const editor = editorOf(page);
  const { dialog, button, link, section, rows, figure, confirm, choose, download } = screensOf(page);
  const name = unique("live");
  const catalogue = unique("catalogue");
  const groups = rows("Groups of rejects");
  const oversized = groups.filter({ hasText: /xl"/i });
  const lowerCase = groups.filter({ hasText: /"[a-z]/, hasNotText: /xl"/i });

  await test.step("clean a sample of the topic", async () => {
    await page.goto("/");
    await button("New flow").click();
    await editor.pick(dialog.getByRole("combobox", { name: "Topic" }), "demo.orders");
    await dialog.getByLabel("Name").fill(name);
    await confirm("Start preparing");
    await editor.header("customer").click();
    await editor.suggestion(/^Trim white space/).click();
    await editor.apply();
    await editor.header("product").click();
    await editor.panel.getByRole("button", { name: "Validate" }).click();
    const products = await readFile("../examples/products.csv", "utf8");
    await page.getByLabel("or upload a new one").setInputFiles(csv(`${catalogue}.csv`, products));
    await expect(page.getByText(/Preview: [\d,]+ rows? rejected/)).toBeVisible();
    await editor.apply();
  });

  await test.step("publish it", async () => {
    await button("Publish").click();
    await expect(dialog.getByRole("listitem")).toHaveText([/demo\.orders$/, /^Trim/, /^Validate/, /^Writes/]);
    await confirm("Publish");
    await expect(figure("Written")).toHaveText(SOME, { timeout: 90_000 });
    await expect(figure("Rejected")).toHaveText(SOME);
    await expect(page.getByText(/^Now [1-9]/)).toBeVisible();
    await inspect(page, "flow");
  });

  await test.step("watch its profile move", async () => {
    await link("Profile").click();
    const count = page.getByRole("status", { name: "Rows profiled" });
    const profiled = async () => Number((await count.innerText()).replace(/\D/g, ""));
    await expect(count).toHaveText(SOME, { timeout: 120_000 });
    const first = await profiled();
    await inspect(page, "flow-profile");
    await expect.poll(profiled).toBeGreaterThan(first);
    await link("Overview").click();
  });

  await test.step("mend it, seeing first what that changes", async () => {
    await link("Sort them out").click();
    await expect(lowerCase.first()).toBeVisible();
    await button("Edit the steps").click();
    await button("Edit step 2").click();
    await editor.panel.getByLabel("Ignore case").check();
    await editor.apply();
    await button("Publish").click();
    await expect(dialog.getByRole("listitem").filter({ hasText: "Added:" })).toHaveText([/ignore case/]);
    await expect(figure("Newly accepted", dialog)).toHaveText(SOME);
    await expect(figure("Newly rejected", dialog)).toHaveText("0");
    await inspect(page, "publish");
    await confirm("Publish");
    await expect(page.getByText("Version 2", { exact: true })).toBeVisible();
  });

  await test.step("replay the rejects", async () => {
    await link("Rejects").click();
    // Version 1 may reject a few more before version 2 takes over.
    await expect(async () => {
      await button("Replay all").click();
      await expect(page.getByText(/^[\d,]+ written/)).toBeVisible();
      await expect(lowerCase).toHaveCount(0, { timeout: 3000 });
    }).toPass();
  });

  await test.step("correct a record, add a product, discard a group and export the rest", async () => {
    // The demo sends a product of an unknown size every few seconds.
    await expect(async () => {
      await link("Overview").click();
      await link("Rejects").click();
      await expect(oversized.nth(3)).toBeVisible({ timeout: 3000 });
    }).toPass();
    await oversized.first().getByRole("checkbox").check();
    await inspect(page, "rejects");
    await button(`Add to ${catalogue}`).click();
    const added = await dialog.getByRole("cell").first().innerText();
    await confirm("Add and replay");
    await expect(page.getByText(/^\d+ written\.$/)).toBeVisible();
    // Any that came after the tick were not part of that replay.
    const allowed = groups.filter({ hasText: new RegExp(`"${added}"`) });
    await expect(async () => {
      if (await allowed.count()) await button("Replay all").click();
      await expect(allowed).toHaveCount(0, { timeout: 3000 });
    }).toPass();

    await oversized.first().getByRole("checkbox").check();
    await button("Discard").click();
    await confirm("Discard");
    await expect(page.getByText(/^\d+ discarded\.$/)).toBeVisible();

    await button("Correct this record").first().click();
    await dialog.getByLabel("product").fill("Anchor");
    await inspect(page, "correct");
    await confirm("Replay it");
    await expect(page.getByText("1 written.", { exact: true })).toBeVisible();

    const [line] = (await download(() => link("Export").click())).toString().split("\n");
    expect(JSON.parse(line ?? "").record.product).toMatch(/ xl$/i);
  });

  await test.step("compare the versions and roll back", async () => {
    await link("Versions").click();
    await expect(page.getByRole("listitem").filter({ hasText: "Added:" })).toHaveText([/ignore case/]);
    await inspect(page, "versions");
    await link("Version 1").click();
    await button("Roll back to this").click();
    await expect(figure("Newly rejected", dialog)).toHaveText(SOME);
    await confirm("Roll back");
    await expect(rows("Versions").first()).toContainText("Version 3as 1Live");

    await button("Edit the steps").click();
    await expect(dialog).toContainText("Its draft differs from what runs");
    await confirm("Drop them, and start from what runs");
    await expect(editor.steps.nth(1)).not.toContainText("ignore case");
  });

  await test.step("pause, resume, rename and delete it", async () => {
    await section("Flows");
    const row = rows("Flows").filter({ hasText: name });
    await choose(`More for the flow ${name}`, "Pause");
    await expect(row).toContainText("Paused");
    await inspect(page, "flows");
    await choose(`More for the flow ${name}`, "Resume");
    await expect(row).toContainText("Running");

    await choose(`More for the flow ${name}`, "Rename");
    await dialog.getByLabel("New name").fill("demo-orders");
    await button("Rename").click();
    await expect(dialog.getByRole("alert")).toContainText("flow is called demo-orders already");
    await inspect(page, "rename");
    await dialog.getByLabel("New name").fill(`${name}-new`);
    await confirm("Rename");
    await expect(page.getByRole("heading", { level: 1 })).toContainText(`${name}-new`);
    await choose(`More for the flow ${name}-new`, "Delete");
    await dialog.getByRole("button", { name: "Delete" }).click();
    await expect(dialog.getByRole("alert")).toContainText(/it has \d+ open reject/);
    await inspect(page, "delete");
    await dialog.getByLabel("Delete it all the same").check();
    await confirm("Delete");
    await expect(link("demo-orders")).toBeVisible();
    await expect(row).toHaveCount(0);
  });
});
