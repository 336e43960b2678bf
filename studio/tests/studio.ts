import { randomUUID } from "node:crypto";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

/** Every test fails on a script error, a breach of the page's policy, or a request to another host. */
export const test = base.extend({
  page: async ({ page, baseURL }, run) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(String(baseURL))) faults.push(`loaded ${url}`);
    });
    await run(page);
    expect(faults).toEqual([]);
  },
});

/** A name that no other test has used, as all share one server. */
export const unique = (stem: string) => `${stem}-${randomUUID().slice(0, 6)}`;

/**
 * Checks the screen with axe. With SCREENSHOTS set to a folder, it does so in both themes and saves
 * a picture of each.
 */
export async function inspect(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  for (const colorScheme of folder ? (["dark", "light"] as const) : (["light"] as const)) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect.soft(serious, `axe on ${name}, ${colorScheme}`).toEqual([]);
  }
}
