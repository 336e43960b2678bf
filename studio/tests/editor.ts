import type { Locator, Page } from "@playwright/test";
import { expect } from "./studio";

export const csv = (name: string, text: string) => ({
  name,
  mimeType: "text/csv",
  buffer: Buffer.from(text),
});

/** Saves a draft through the API and opens it. */
export async function openDraft(page: Page, name: string, flow: string) {
  const saved = await page.request.put(`/api/projects/default/drafts/${name}`, {
    data: { base: 0, flow: `name: ${name}\n${flow}`, extras: {} },
  });
  await expect(saved).toBeOK();
  await page.goto(`/projects/default/drafts/${name}`);
  await expect(page.getByRole("grid")).toBeVisible();
}

/** Puts a file into the workspace, and gives its path there. */
export async function uploaded(page: Page, name: string, text: string): Promise<string> {
  const answer = await page.request.post("/api/projects/default/files", {
    params: { name },
    data: Buffer.from(text),
  });
  return (await answer.json()).path;
}

/** The editor's parts, as a user finds them. */
export function editorOf(page: Page) {
  const grid = page.getByRole("grid");
  const panel = page.getByRole("complementary");
  const steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  return {
    grid,
    panel,
    steps,
    header: (name: string) =>
      grid.getByRole("columnheader").filter({ has: page.getByTitle(name, { exact: true }) }),
    cell: (text: string) => grid.getByRole("gridcell", { name: text, exact: true }).first(),
    saved: () => expect(page.getByText("Saved", { exact: true })).toBeVisible(),
    suggestion: (title: RegExp) => panel.getByRole("list", { name: "Suggestions" }).getByText(title),

    async startStep(search: string) {
      await page.getByRole("button", { name: "Add a step" }).click();
      await page.getByRole("combobox", { name: "Search the operations" }).fill(search);
      await page.getByRole("listbox", { name: "Operations" }).getByRole("option").first().click();
    },

    /** Picks an option of a text field that offers some. */
    async pick(field: Locator, option: string) {
      await field.click();
      await page.getByRole("listbox").getByRole("option", { name: option, exact: true }).click();
    },

    async apply() {
      const button = page.getByRole("button", { name: "Apply", exact: true });
      await button.click();
      await expect(button).toBeHidden();
    },

    async headerMenu(column: string, ...items: string[]) {
      await this.header(column).getByRole("button", { name: "Header menu" }).click();
      for (const name of items) await page.getByRole("menuitem", { name }).click();
    },

    /** Drags the pointer over a part of a cell's text. */
    async selectText(text: string, part: string) {
      const cell = this.cell(text);
      await cell.hover();
      const { left, right, y } = await cell.evaluate((element, wanted) => {
        const range = new Range();
        const start = element.textContent.indexOf(wanted);
        range.setStart(element.firstChild as Node, start);
        range.setEnd(element.firstChild as Node, start + wanted.length);
        const box = range.getBoundingClientRect();
        return { left: box.left, right: box.right, y: box.y + box.height / 2 };
      }, part);
      await page.mouse.move(left + 1, y);
      await page.mouse.down();
      await page.mouse.move(right - 1, y, { steps: 2 });
      await page.mouse.up();
    },

    async stepMenu(number: number, item: string) {
      await page.getByRole("button", { name: `More for step ${number}` }).click();
      await page.getByRole("menuitem", { name: item }).click();
    },
  };
}
