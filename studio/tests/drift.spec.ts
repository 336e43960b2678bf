import { editorOf } from "./editor";
import { expect, inspect, test, unique } from "./studio";

test("compares a running flow's sides and versions, and takes a check into its draft", async ({ page }) => {
  const name = unique("drifting");
  const address = `/api/flows/${name}`;
  async function publish(version: number, letters: string) {
    const data = `name: ${name}
source: {topic: demo.orders, format: json}
steps: [{op: change_case, column: status, to: ${letters}}, {op: drop, column: session}]
targets: [{topic: ${name}}]`;
    await expect(
      await page.request.put(address, { data, headers: { "Content-Type": "application/yaml" } }),
    ).toBeOK();
    const profiled = async () =>
      (await (await page.request.get(`${address}/profile`, { params: { version } })).json()).rows ?? 0;
    await expect.poll(profiled, { timeout: 120_000, intervals: [300] }).toBeGreaterThan(10);
  }
  const line = (column: string) =>
    page.getByRole("row").filter({ has: page.getByRole("cell", { name: column, exact: true }) });

  try {
    await publish(1, "upper");
    await publish(2, "lower");
    await page.goto(`/projects/default/flows/${name}/profile`);
    await page.getByRole("radio", { name: "Before and after" }).click();
    await expect(line("session")).toContainText("Gone");
    await inspect(page, "profile-sides");

    await page.getByRole("radio", { name: "Drift" }).click();
    await page.getByLabel("Compare").selectOption({ label: "Version 2 with version 1" });
    await expect(line("status")).toContainText("paid");
    await expect(line("status")).toContainText("PAID");
    await inspect(page, "profile-drift");

    await page.getByRole("radio", { name: "Columns" }).click();
    await page.getByRole("button", { name: "Add: status has a value" }).click();
    await expect(editorOf(page).steps.last()).toContainText("status is not null");
  } finally {
    await page.request.delete(address);
  }
});
