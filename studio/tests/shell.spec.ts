import type { Page } from "@playwright/test";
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

/** Keeps matching requests waiting until the function that it gives is called. */
async function holdBack(page: Page, pattern: string) {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}

test("follows a click that is made while the start page still loads", async ({ page }) => {
  const releaseProjects = await holdBack(page, "**/api/projects");
  const releaseCode = await holdBack(page, "**/assets/JobsPage-*.js");
  await page.goto("/");
  const asked = page.waitForRequest("**/assets/JobsPage-*.js");
  await page.getByRole("link", { name: "Jobs", exact: true }).click();
  await asked;

  // The start page learns where to go before the page that was clicked has its code.
  releaseProjects();
  await page.getByRole("button", { name: "Project: default" }).click();
  await expect(page.getByRole("menuitem", { name: "default" })).toBeVisible();
  releaseCode();
  await expect(page).toHaveURL(/\/jobs$/);
});
