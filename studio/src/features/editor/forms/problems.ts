import type { Schemas } from "@/api/client";
import { isMapping, type Mapping } from "../draft/flow";
import { readYaml } from "../draft/yaml";
import { type Remark, wordsOf } from "../queries";

/** The step that a problem's fix says should come first, such as a conversion. */
export function stepAdvisedBy({ fix }: Remark): Mapping | undefined {
  const step = readYaml(/^put (\{.*\}) before this step/.exec(fix ?? "")?.[1] ?? "");
  return isMapping(step) ? step : undefined;
}

/** A problem for someone who sees a form: keys go by their labels, and advice on YAML is left out. */
export function inFormWords({ message, fix }: Remark, fields: Schemas["FormField"][]): string {
  const labelOf = (key: string) =>
    fields.find(({ name, alias }) => key === name || key === alias)?.look.label;
  const missing = labelOf(/^"(\w+)" is missing/.exec(message)?.[1] ?? "");
  if (missing) return `“${missing}” is missing`;
  if (/^give one of: |takes either /.test(message)) return "the form is not filled in yet";
  const spellsYaml = /\{\w+: |^(write|add|name one|list them)\b.*\w: /.test(fix ?? "");
  return wordsOf({ message, fix: spellsYaml ? null : fix });
}
