import type { Plugin } from "vite";
import { type Page, readPages } from "./pages";
import { renderSite } from "./site";

/** The ops that have a section in the reference. Those of blocks and plugins have none. */
export const documentedSteps = (pages: Page[]) =>
  pages
    .filter(({ file }) => file === "docs/reference/steps.md")
    .flatMap(({ headings }) => headings.filter(({ level }) => level === 3).map(({ id }) => id));

/** Bundles the manual with the studio, so that help needs no other host. */
export function manual(): Plugin {
  const pages = readPages();
  return {
    name: "manual",
    config: () => ({ define: { DOCUMENTED_STEPS: JSON.stringify(documentedSteps(pages)) } }),
    generateBundle() {
      for (const [address, source] of renderSite(pages)) {
        this.emitFile({ type: "asset", fileName: address.slice(1), source });
      }
    },
  };
}
