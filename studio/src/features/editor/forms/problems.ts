import type { Schemas } from "@/api/client";
import { type Remark, wordsOf } from "../queries";

/** A problem for someone who sees a form: keys go by their labels, and advice on YAML is left out. */
export function inFormWords({ message, fix }: Remark, fields: Schemas["FormField"][]): string {
  const labelOf = (key: string) =>
    fields.find(({ name, alias }) => key === name || key === alias)?.look.label;
  const missing = labelOf(/^"(\w+)" is missing/.exec(message)?.[1] ?? "");
  if (missing) return `“${missing}” is missing`;
  return wordsOf({ message, fix: fix && /^write.*(\{|\w: )/.test(fix) ? null : fix });
}
