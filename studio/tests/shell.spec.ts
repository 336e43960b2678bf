import { expect, inspect, test } from "./studio";

test("opens a deep link under a strict policy, and remembers the theme", async ({ page }) => {
  const response = await page.goto("/projects/default/no/such.page");
  expect(response?.headers()["content-security-policy"]).toContain("default-src 'none'; script-src 'self';");
  await expect(page.getByRole("heading", { name: "There is no such page" })).toBeVisible();
  await inspect(page, "not-found");

  await page.getByRole("button", { name: "Use the dark theme" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});
