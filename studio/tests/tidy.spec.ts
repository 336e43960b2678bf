import { editorOf, openDraft, uploaded } from "./editor";
import { expect, inspect, test, unique } from "./studio";

const TOWNS = { "02134": "Boston", "60601": "Chicago", "94105": "San Francisco", "80202": "Denver" };

function deliveries(): string {
  const rows = Array.from({ length: 120 }, (_, row) => {
    const [zip, town] = Object.entries(TOWNS)[row % 4] ?? [];
    const written = { 7: "", 20: "Chicgao" }[row] ?? town;
    const size = `${8 + (row % 5)}${row % 3 === 0 ? " oz" : " ounce"}`;
    const age = row % 17 === 0 ? "unknown" : 20 + (row % 41);
    return [zip, written, size, age, `${row % 9}%`, row % 11 === 0 ? "ZoÃ«" : "Zoë"].join();
  });
  return ["zip,town,size,age,discount,name", ...rows].join("\n");
}

test("Tidy proposes repairs with their evidence, and applies those that are ticked", async ({ page }) => {
  const editor = editorOf(page);
  const file = await uploaded(page, `${unique("deliveries")}.csv`, deliveries());
  await openDraft(page, unique("tidy"), `source: {file: ${file}}\n`);
  const dialog = page.getByRole("dialog", { name: "Tidy" });
  const tick = (name: RegExp) => dialog.getByRole("checkbox", { name });
  const open = () => page.getByRole("button", { name: "Tidy", exact: true }).click();

  await test.step("zip codes are not advised to become integers", async () => {
    await editor.header("zip").click();
    await expect(editor.panel.locator("optgroup[label^='Would lose values']")).toContainText("integer");
    await expect(editor.suggestion(/^Convert/)).toHaveCount(0);
  });

  await test.step("sure repairs are ticked, and one for a consistent column is not", async () => {
    await open();
    await expect(tick(/^size: Take oz off/)).toBeChecked();
    await expect(tick(/^discount: Take % off/)).not.toBeChecked();
    await expect(tick(/^zip/)).toHaveCount(0);
    await expect(dialog.getByText(/^zip decides town in/).first()).toBeVisible();
    await inspect(page, "tidy");
  });

  await test.step("a conversion is left with the repair that it builds on", async () => {
    await tick(/^age: Treat "unknown" as missing/).uncheck();
    await expect(tick(/^age: Convert/)).toBeDisabled();
    await expect(tick(/^age: Convert/)).not.toBeChecked();
    await dialog.getByRole("button", { name: "Preview" }).click();
    await expect(page.getByText(/^Preview: \d+ cells changed$/)).toBeVisible();
    await editor.apply();
    await expect(editor.cell("unknown")).toBeVisible();
    await expect(editor.cell("02134")).toBeVisible();
    await expect(editor.grid.getByText(/ounce|ZoÃ«/)).toHaveCount(0);
  });

  await test.step("only what was left is proposed again", async () => {
    await open();
    await expect(dialog.getByRole("checkbox")).toHaveCount(3);
    await tick(/^discount/).check();
    await dialog.getByRole("button", { name: "Apply" }).click();
    await expect(editor.grid.getByRole("gridcell", { name: /unknown|%/ })).toHaveCount(0);
    await open();
    await expect(dialog.getByText("Nothing to repair")).toBeVisible();
  });
});
