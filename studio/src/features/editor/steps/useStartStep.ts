import type { Schemas } from "@/api/client";
import type { Mapping } from "../draft/flow";
import { readYaml } from "../draft/yaml";
import { useForms } from "../queries";
import { useEditor } from "../session";

/** A new step as its form starts. A search such as "uppercase" has made a choice already. */
export function startOf(op: string, forms: Schemas["Form"][] = [], search = ""): Mapping {
  const step: Mapping = { op };
  const asked = search.toLowerCase().split(/\s+/);
  for (const { name, required, input, look } of forms.find((form) => form.op === op)?.fields ?? []) {
    const choice = input.choices.find((each) => asked.some((word) => word.startsWith(each)));
    if (look.starts) step[name] = readYaml(look.starts);
    else if (required && choice) step[name] = choice;
  }
  return step;
}

/** Opens a new step's form, with the selected columns filled in. */
export function useStartStep() {
  const { selection, propose } = useEditor();
  const forms = useForms().data?.steps;
  return (op: string, search?: string) => {
    const [first, ...others] = selection?.columns ?? [];
    const keys =
      forms?.find((form) => form.op === op)?.fields.flatMap(({ name, alias }) => [name, alias]) ?? [];
    const step: Mapping = { op };
    if (first !== undefined && op !== "assert") {
      if (op === "join") Object.assign(step, { dataset: undefined, keys: { [first]: undefined } });
      else if (op === "sort" || op === "aggregate") step.by = [first, ...others];
      else if (keys.includes("columns") && (others.length > 0 || !keys.includes("column")))
        step.columns = [first, ...others];
      else if (keys.includes("column")) step.column = first;
    }
    propose({ ...step, ...startOf(op, forms, search) }, op === "standardize" ? "dialog" : undefined);
  };
}
