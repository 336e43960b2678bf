import { Calculator } from "lucide-react";
import { Button, formatCount, Notice } from "@/ui";
import { readsTopics } from "../draft/naming";
import { useEditor } from "../session";

/** Says that a summary or a join is of the sample alone, and offers to work it out on all rows. */
export function SampleNotice() {
  const { flow, sheet, allRows } = useEditor();
  if (!sheet?.sample || !sheet.steps.slice(0, sheet.view.steps + 1).some(({ partial }) => partial))
    return null;
  const endless = readsTopics(flow);
  const compute = (
    <Button icon={Calculator} busy={allRows.isComputing} onClick={allRows.compute}>
      Compute on all rows
    </Button>
  );
  return (
    <Notice tone="changed" action={!endless && compute}>
      These figures are of a sample of {formatCount(sheet.sample.records)} rows, not of the whole{" "}
      {endless ? "topic" : "source"}.
    </Notice>
  );
}
