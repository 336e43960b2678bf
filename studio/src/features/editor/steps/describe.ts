import { Database, File, type LucideIcon, Plug, Radio, Table2, Workflow } from "lucide-react";
import { titleOf } from "@/ui";
import { type Mapping, textOf } from "../draft/flow";
import { type Place, placeOf } from "../draft/naming";

const UNSAID = ["op", "id", "note", "disabled", "constants", "input"];
const UNNAMED = ["column", "columns", "values", "code", "that", "keys", "routes"];
const LINKS: Record<string, string> = { expression: "=", to: "→", dataset: "in", value: "with" };
const ICONS: Record<Place, LucideIcon> = {
  topic: Radio,
  file: File,
  table: Database,
  query: Database,
  dataset: Table2,
  flow: Workflow,
  connector: Plug,
};

export const titleOfStep = (step: Mapping) => titleOf(textOf(step.op) || "step");

/** A step's parameters in a few words: "price → decimal". */
export function detailOf(step: Mapping): string {
  // A note says what a regular expression does better than the expression can.
  const unsaid = step.note ? [...UNSAID, "pattern"] : UNSAID;
  return Object.entries(step)
    .filter(([key, value]) => !unsaid.includes(key) && value !== undefined)
    .toSorted(([one], [other]) => Number(one === "with") - Number(other === "with"))
    .map(([key, given], index) => {
      const value = given === "" ? "nothing" : given;
      const link = LINKS[key];
      if (link) return `${index > 0 ? ` ${link} ` : ""}${textOf(value)}`;
      const name = UNNAMED.includes(key) ? "" : key.replaceAll("_", " ");
      return `${index > 0 ? " · " : ""}${value === true ? name : `${name} ${textOf(value)}`.trim()}`;
    })
    .join("");
}

/** The icon of a source or a target. */
export const iconOf = (end: Mapping) => ICONS[placeOf(end) ?? "file"];
