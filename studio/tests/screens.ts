import { readFile } from "node:fs/promises";
import type { Locator, Page } from "@playwright/test";
import { expect, inspect } from "./studio";

/** The parts that the screens around the editor share, as a user finds them. */
export function screensOf(page: Page) {
  const dialog = page.getByRole("dialog");
  const button = (name: string | RegExp) => page.getByRole("button", { name, exact: true });
  const link = (name: string | RegExp) => page.getByRole("link", { name, exact: true });
  return {
    dialog,
    button,
    link,
    section: (name: string) => page.getByRole("navigation", { name: "Project" }).getByText(name).click(),
    rows: (table: string) => page.getByRole("table", { name: table, exact: true }).locator("tbody tr"),
    /** The count under a label such as Written. */
    figure: (label: string, within: Page | Locator = page) =>
      within.locator(`dt:text-is("${label}") + dd strong`),

    /** Presses a dialog's button, and waits until the server has done it. */
    async confirm(action: string) {
      await dialog.getByRole("button", { name: action, exact: true }).click();
      await expect(dialog).toBeHidden();
    },

    async choose(menu: string, item: string) {
      await button(menu).click();
      await page.getByRole("menuitem", { name: item }).click();
    },

    async download(click: () => Promise<void>): Promise<Buffer> {
      const download = page.waitForEvent("download");
      await click();
      return readFile(await (await download).path());
    },
  };
}

/** Checks that at this width no page, card or table has content off to its side. */
export async function fitsWidth(page: Page, width: number, name: string) {
  await page.setViewportSize({ width, height: 844 });
  const overflowing = () =>
    page
      .locator("main, main > div, main section, main dl, main [role=group]:has(> table)")
      .evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.className),
      );
  await expect.poll(overflowing).toEqual([]);
  await inspect(page, name);
}
