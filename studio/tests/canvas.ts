import type { Locator, Page } from "@playwright/test";

/** The canvas as a user meets it. */
export function canvasOf(page: Page) {
  const canvas = page.getByRole("region", { name: "Canvas" });
  const block = (label: string) => canvas.getByRole("button", { name: label });
  return {
    canvas,
    palette: page.getByRole("region", { name: "Palette" }),
    block,
    /** Where links leave a block, or one of its routes. */
    outlet: (label: string, route?: string) =>
      block(label)
        .locator("..")
        .locator(route ? `.source[title=${route}]` : ".source"),
    async drag(from: Locator, to: Locator, across = 0.5, down = 0.5) {
      await from.hover();
      const { x = 0, y = 0, width = 0, height = 0 } = (await to.boundingBox()) ?? {};
      await page.mouse.down();
      await page.mouse.move(x + width * across, y + height * down, { steps: 4 });
      await page.mouse.up();
    },
  };
}
