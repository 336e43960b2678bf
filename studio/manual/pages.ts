import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import Slugger from "github-slugger";
import MarkdownIt, { type Token } from "markdown-it";

/** The checkout. All other paths here start from it. */
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const INDEX = "docs/README.md";

export interface Heading {
  level: number;
  text: string;
  id: string;
}

export interface Link {
  /** The link's opening, or an image. */
  token: Token;
  file: string;
  anchor: string | undefined;
}

export interface Page {
  file: string;
  tokens: Token[];
  headings: Heading[];
  /** Those that lead to files of the checkout. */
  links: Link[];
}

export const markdown = new MarkdownIt();

export const isFile = (file: string) => existsSync(ROOT + file) && statSync(ROOT + file).isFile();

/** Parses the pages under `docs` and those at the top of the checkout. */
export function readPages(): Page[] {
  const docs = readdirSync(`${ROOT}docs`, { recursive: true, encoding: "utf8" }).map(
    (file) => `docs/${file}`,
  );
  return [...readdirSync(ROOT), ...docs].filter((file) => file.endsWith(".md")).map(readPage);
}

function readPage(file: string): Page {
  const tokens = markdown.parse(readFileSync(ROOT + file, "utf8"), {});
  return { file, tokens, headings: nameHeadings(tokens), links: linksIn(file, tokens) };
}

/** Gives each heading the id that GitHub would, so that one link works in both places. */
function nameHeadings(tokens: Token[]): Heading[] {
  const slugger = new Slugger();
  return tokens.flatMap((token, index) => {
    if (token.type !== "heading_open") return [];
    const text = (tokens[index + 1]?.children ?? []).map(({ content }) => content).join("");
    const id = slugger.slug(text);
    token.attrSet("id", id);
    return { level: Number(token.tag.slice(1)), text, id };
  });
}

function linksIn(page: string, tokens: Token[]): Link[] {
  return tokens
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => {
      const address = token.attrGet("href") ?? token.attrGet("src");
      if (typeof address !== "string" || /^\w+:/.test(address)) return [];
      const [path, anchor] = decodeURI(address).split("#");
      return { token, file: path ? posix.join(posix.dirname(page), path) : page, anchor };
    });
}
