import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import type { Locator } from "@playwright/test";
import { helpAddress, type HelpTopic, helpTopics } from "@/ui/helpTopics";
import { INDEX, readPages, ROOT } from "../manual/pages";
import { documentedSteps } from "../manual/plugin";
import { editorOf, openDraft, uploaded } from "./editor";
import { expect, inspect, test, unique } from "./studio";

const pages = readPages();

test.describe("the manual's text", () => {
  test("has no link to a missing file or heading", () => {
    const anchors = new Map(pages.map(({ file, headings }) => [file, headings.map(({ id }) => id)]));
    const links = pages.flatMap((page) => page.links.map((link) => ({ from: page.file, ...link })));
    const broken = links.filter(({ file, anchor }) =>
      anchor === undefined ? !existsSync(ROOT + file) : !anchors.get(file)?.includes(anchor),
    );
    expect(links).not.toEqual([]);
    expect(broken.map(({ from, file, anchor }) => `${from}: ${file}#${anchor ?? ""}`)).toEqual([]);
  });

  test("lists every page in its index", () => {
    const listed = pages.find(({ file }) => file === INDEX)?.links.map(({ file }) => file) ?? [];
    const files = pages.map(({ file }) => file).filter((file) => file.startsWith("docs/"));
    expect(files.filter((file) => !listed.includes(file))).toEqual([INDEX]);
  });

  test("has every page that a message, a script or a comment names", () => {
    const search = ["grep", "--only-matching", "-hE", "docs/[a-z/-]+\\.md"];
    const named = execFileSync("git", search, { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
    expect(named.filter((file) => !existsSync(ROOT + file))).toEqual([]);
  });
});

test("serves the page and the heading of every link that the studio can show", async ({ request }) => {
  // A new project has no blocks, so its steps are the built-in ones.
  const project = `/api/projects/${unique("manual")}`;
  await expect(await request.put(project)).toBeOK();
  const forms: { steps: { op: string }[] } = await (await request.get(`${project}/editor/forms`)).json();
  await request.delete(project);
  const ops = forms.steps.map(({ op }) => op);
  expect(documentedSteps(pages).toSorted()).toEqual(ops.toSorted());

  const topics = [...(Object.keys(helpTopics) as HelpTopic[]), ...ops.map((step) => ({ step }))];
  for (const address of topics.map(helpAddress)) {
    const [path = "", anchor] = address.split("#");
    const html = await (await request.get(path)).text();
    expect.soft(html.includes(anchor ? ` id="${anchor}"` : "<h1 "), address).toBe(true);
  }
});

test("serves all that its pages link to, and nothing else of the build", async ({ request }) => {
  const found = new Set(["/manual"]);
  for (const address of found) {
    const response = await request.get(address);
    expect.soft(response.status(), address).toBe(200);
    if (response.headers()["content-type"] !== "text/html") continue;
    const links = (await response.text()).matchAll(/(?:href|src)="(\/manual[^"#]*)/g);
    for (const [, link = ""] of links) found.add(link);
  }
  expect(found).toContain("/manual/examples/products.csv.txt");
  for (const path of ["guides", "guides/none.html", "..%2Findex.html"]) {
    expect((await request.get(`/manual/${path}`)).status(), path).toBe(404);
  }
});

test("links a screen, a step's form and its refusal to their pages, which open in another tab", async ({
  page,
}) => {
  const editor = editorOf(page);
  const help = (part: Locator) => part.getByRole("link", { name: "Help", exact: true });
  const file = await uploaded(page, "codes.csv", "code\nA1\n");
  await openDraft(page, unique("help"), `source: {file: ${file}}\n`);
  await expect(help(page.getByRole("banner"))).toHaveAttribute("href", "/manual/guides/studio.html");

  await editor.startStep("mask");
  const opened = page.waitForEvent("popup");
  await help(editor.panel).first().click();
  const manual = await opened;
  await expect(manual.getByRole("heading", { name: "mask", exact: true })).toBeInViewport();
  await manual.close();
  await editor.panel.getByRole("button", { name: "Cancel" }).click();

  await page.goto("/projects");
  await page.getByRole("button", { name: "New project" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Name", { exact: true }).fill("not a name");
  await page.keyboard.press("Enter");
  await expect(help(dialog.getByRole("alert"))).toHaveAttribute("href", "/manual/guides/projects.html");
  await inspect(page, "help-links");
});
