import type { Mapping } from "../draft/flow";
import { useForms } from "../queries";
import { useEditor } from "../session";

/** Opens a new step's form, with the selected columns filled in. */
export function useStartStep() {
  const { selection, propose } = useEditor();
  const forms = useForms().data;
  return (op: string) => {
    const [first, ...others] = selection?.columns ?? [];
    const keys =
      forms?.steps.find((form) => form.op === op)?.fields.flatMap(({ name, alias }) => [name, alias]) ?? [];
    const step: Mapping = { op };
    if (first !== undefined) {
      if (op === "join") Object.assign(step, { dataset: undefined, keys: { [first]: undefined } });
      else if (op === "sort") step.by = [first, ...others];
      else if (keys.includes("columns") && (others.length > 0 || !keys.includes("column")))
        step.columns = [first, ...others];
      else if (keys.includes("column")) step.column = first;
    }
    propose(step, op === "standardize" ? "dialog" : undefined);
  };
}
