import { editorOf } from "./editor";
import { produce, recordsOf } from "./kafka";
import { screensOf } from "./screens";
import { expect, inspect, test, unique } from "./studio";

test("finds that a topic holds log lines, splits them, and sets their timestamps", async ({ page }) => {
  const editor = editorOf(page);
  const { dialog, button, figure, confirm } = screensOf(page);
  const topic = unique("access");
  const line = (path: string) =>
    `192.0.2.1 - - [14/Mar/2026:09:30:00 +0000] "GET ${path} HTTP/1.1" 200 5 "-" "curl/8"`;
  await produce(topic, line("/a"), line("/b"));

  await page.goto("/");
  await button("New flow").click();
  const found = page.waitForResponse(`**/editor/topics/${topic}`);
  await editor.pick(dialog.getByRole("combobox", { name: "Topic" }), topic);
  await found;
  await dialog.getByLabel("Name").fill(topic);
  await confirm("Start preparing");

  await editor.header("line").click();
  await editor.suggestion(/^Split the lines as a web server's combined log/).click();
  await editor.apply();
  await expect(editor.header("status")).toBeVisible();

  await page.getByRole("region", { name: "The flow" }).getByText(`${topic}.clean`, { exact: true }).click();
  await editor.panel.getByText("More options").first().click();
  const format = editor.panel.getByLabel("Format", { exact: true });
  await expect(format.getByRole("option", { name: "Protobuf" })).toHaveCount(1);
  await expect(format.getByRole("option", { name: "Excel" })).toHaveCount(0);
  await format.selectOption("json");
  await editor.panel.getByRole("textbox", { name: "Timestamp" }).fill("time");
  await inspect(page, "topic-target");
  await editor.apply();

  await button("Publish").click();
  await confirm("Publish");
  await expect(figure("Written")).toHaveText("2", { timeout: 90_000 });
  expect(await recordsOf(`${topic}.clean`)).toMatchObject([{ path: "/a" }, { path: "/b" }]);
});
