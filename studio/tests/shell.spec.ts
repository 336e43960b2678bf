import type { Route } from "@playwright/test";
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

test("follows a click that is made while the start page still loads", async ({ page }) => {
  const projects: Route[] = [];
  const scripts: Route[] = [];
  await page.route("**/api/projects", (route) => void projects.push(route), { times: 1 });
  await page.goto("/");
  await expect.poll(() => projects.length).toBe(1);
  await page.route("**/assets/*.js", (route) => void scripts.push(route), { times: 1 });
  await page.getByRole("link", { name: "Jobs", exact: true }).click();
  await expect.poll(() => scripts.length).toBe(1);

  // The start page learns where to go before the page that was clicked has its code.
  await projects[0]?.continue();
  await page.getByRole("button", { name: "Project: default" }).click();
  await expect(page.getByRole("menuitem", { name: "default" })).toBeVisible();
  await scripts[0]?.continue();
  await expect(page).toHaveURL(/\/jobs$/);
});
