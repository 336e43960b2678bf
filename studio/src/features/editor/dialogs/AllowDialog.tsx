import { useMutation } from "@tanstack/react-query";
import { ListPlus } from "lucide-react";
import { useState } from "react";
import { http, unwrap } from "@/api/client";
import { Button, Checkbox, Dialog, formatCount, Loaded, plural, toast } from "@/ui";
import { listOf, type Mapping, textOf } from "../draft/flow";
import { replaceSteps } from "../draft/graphEdits";
import { editFlow } from "../draft/yaml";
import { CellText } from "../grid/CellText";
import { useDatasetColumns } from "../queries";
import { useEditor } from "../session";
import { useValues } from "./useValues";

const MOST_SHOWN = 200;

/** Beside the rejects of a `validate` step, offers to add their values to its dataset. */
export function AllowButton() {
  const { flow, position } = useEditor();
  const [open, setOpen] = useState(false);
  const step = flow.steps[position - 1];
  const [column, ...others] = listOf(step?.column ?? step?.columns);
  if (step?.op !== "validate" || others.length > 0) return null;
  return (
    <>
      <Button icon={ListPlus} onClick={() => setOpen(true)}>
        Add to {textOf(step.dataset)}
      </Button>
      {open && <AllowDialog step={step} column={textOf(column)} onClose={() => setOpen(false)} />}
    </>
  );
}

function AllowDialog({ step, column, onClose }: { step: Mapping; column: string; onClose: () => void }) {
  const { view, position, viewAfter } = useEditor();
  const dataset = textOf(step.dataset);
  const wanted = textOf(step.key) || column;
  const key =
    useDatasetColumns(dataset).find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted;
  // The rows that an anti join keeps are those that the step does not find.
  const anti = { op: "join", type: "anti", dataset, keys: { [column]: key }, ignore_case: step.ignore_case };
  const values = useValues(
    {
      ...view,
      inputs: undefined,
      flow: editFlow(view.flow, (flow) => replaceSteps(flow, position - 1, [anti])),
    },
    column,
  );
  const missing = Object.entries(values.data ?? {})
    .sort(([, one], [, other]) => other - one)
    .slice(0, MOST_SHOWN);
  const [refused, setRefused] = useState<string[]>([]);
  const chosen = missing.map(([text]) => text).filter((text) => !refused.includes(text));

  const addition = useMutation({
    mutationFn: () =>
      unwrap(
        http.POST("/api/datasets/{name}/keys", {
          params: { path: { name: dataset }, query: { column: key, ignore_case: step.ignore_case === true } },
          body: chosen,
        }),
      ),
    onSuccess: () => {
      toast.success(`${dataset} now accepts ${plural(chosen.length, "more value")}.`);
      viewAfter(position);
    },
  });

  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={chosen.length === 0} busy={addition.isPending}>
        Add {plural(chosen.length, "value")}
      </Button>
    </>
  );
  return (
    <Dialog
      help="datasets"
      title={`Add to ${dataset}`}
      description={`Each becomes a row with only its ${key} filled in, and spellings that the step takes for one value become one. Every flow that uses the dataset will then accept it.`}
      onClose={onClose}
      onSubmit={addition.mutate}
      actions={actions}
    >
      <Loaded query={values}>
        {() => (
          <div className="stack" style={{ gap: 2 }}>
            {missing.length === 0 && (
              <p className="muted">Only missing values are rejected, and those cannot be added.</p>
            )}
            {missing.map(([text, count]) => (
              <Checkbox
                key={text}
                checked={!refused.includes(text)}
                onChange={({ target }) =>
                  setRefused(target.checked ? refused.filter((each) => each !== text) : [...refused, text])
                }
                label={
                  <>
                    <span className="grow truncate">
                      <CellText text={text} />
                    </span>{" "}
                    <span className="muted">{formatCount(count)}</span>
                  </>
                }
              />
            ))}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
