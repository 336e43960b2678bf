import { readFileSync } from "node:fs";
import { INDEX, isFile, markdown, type Page, ROOT } from "./pages";

const { escapeHtml } = markdown.utils;

/** Where a file of the checkout is served. An example is served as text, for the browser to show. */
export function addressOf(file: string): string {
  if (file === INDEX) return "/manual/index.html";
  const path = `/manual/${file.replace(/^docs\//, "")}`;
  if (file.endsWith(".md")) return path.replace(/\.md$/, ".html");
  return file.startsWith("docs/") ? path : `${path}.txt`;
}

/** The manual as a site, by address: its pages, and the files that they link to. */
export function renderSite(pages: Page[]): Map<string, string | Uint8Array> {
  const site = new Map<string, string | Uint8Array>();
  site.set("/manual/manual.css", readFileSync(`${ROOT}studio/manual/manual.css`));
  site.set("/manual/logo.svg", readFileSync(`${ROOT}studio/src/shell/logo.svg`));
  for (const page of pages) {
    for (const { token, file, anchor } of page.links) {
      if (!isFile(file)) {
        // A folder has no page, so its link becomes plain text.
        token.attrs = null;
        continue;
      }
      token.attrSet(token.type === "image" ? "src" : "href", addressOf(file) + (anchor ? `#${anchor}` : ""));
      if (!file.endsWith(".md")) site.set(addressOf(file), readFileSync(ROOT + file));
    }
    site.set(addressOf(page.file), render(page));
  }
  return site;
}

function render({ tokens, headings }: Page): string {
  const contents = headings
    .filter(({ level }) => level === 2 || level === 3)
    .map(({ level, text, id }) => `<a class="level${level}" href="#${id}">${escapeHtml(text)}</a>`);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(headings[0]?.text ?? "")} · Refinery</title>
<link rel="stylesheet" href="/manual/manual.css">
<link rel="icon" href="/manual/logo.svg">
<header>
<a href="${addressOf(INDEX)}"><img src="/manual/logo.svg" alt="" width="20" height="20">Manual</a>
<a href="${addressOf("docs/reference/glossary.md")}">Glossary</a>
<a href="/">Studio</a>
</header>
<main>${markdown.renderer.render(tokens, markdown.options, {})}</main>
<nav aria-label="On this page">${contents.join("\n")}</nav>
</html>
`;
}
