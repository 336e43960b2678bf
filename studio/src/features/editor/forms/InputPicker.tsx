import { Field } from "@/ui";
import { listOf, textOf } from "../draft/flow";
import { allOutlets, isLine, nodeOf, upstreamOf, type Wiring } from "../draft/wiring";
import type { Pending } from "../pending";
import { type Remark, remarksAt, wordsOf } from "../queries";
import { useEditor } from "../session";
import { ListInput } from "./inputs";

/** The outlets that a step or target could read without making a loop. */
export function readableBy(wiring: Wiring, { part, index, isNew }: Pending): string[] {
  const own = part === "steps" && !isNew ? wiring.steps[index]?.id : undefined;
  return allOutlets(wiring).filter(
    (outlet) => own === undefined || !upstreamOf(wiring, [nodeOf(wiring, outlet)]).has(own),
  );
}

/** Where the rows of a step or target come from, in a flow that has a choice. */
export function InputPicker({ pending, problems }: { pending: Pending; problems: Remark[] }) {
  const { wiring, inputView, revise } = useEditor();
  const [problem] = remarksAt(problems, "input");
  if (isLine(wiring) && !inputView.inputs && !problem) return null;
  const { value } = pending;
  return (
    <Field
      label="Rows come from"
      help="Several are merged, by their columns' names."
      error={problem && wordsOf(problem)}
    >
      <ListInput
        value={value.input == null ? (inputView.inputs ?? []) : listOf(value.input).map(textOf)}
        options={readableBy(wiring, pending)}
        read={String}
        placeholder="Add…"
        onChange={(inputs) =>
          revise({ ...value, input: listOf(inputs).length === 1 ? listOf(inputs)[0] : listOf(inputs) })
        }
      />
    </Field>
  );
}
