import { useMutation } from "@tanstack/react-query";
import { ListPlus, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, http } from "@/api/client";
import { ActionDialog, Button, plural, Table } from "@/ui";
import { CellText } from "../editor/grid/CellText";
import { named } from "../flows/queries";
import { type Group, settle, type Settlement, shownIn } from "./settling";

interface Props {
  flow: string;
  groups: Group[];
  asOf: string;
  canSettle: boolean;
  onSettled: (report: Settlement) => void;
}

/** What can be done with the groups that are ticked. */
export function GroupActions({ flow, groups, asOf, canSettle, onSettled }: Props) {
  const references = api.useQuery("get", "/api/flows/{name}/rejects/references", named(flow)).data ?? {};
  // The list is live, so a dialog holds on to the groups that it was opened for.
  const [asking, setAsking] = useState<{ to: "allow" | "discard"; groups: Group[]; asOf: string } | null>(
    null,
  );
  const replay = useMutation({
    mutationFn: () => settle(flow, "replay", shownIn(asOf, groups)),
    onSuccess: onSettled,
  });
  const missing = groups.filter(({ step, value }) => value !== null && Object.hasOwn(references, step));
  const datasetsOf = (some: Group[]) => [...new Set(some.map(({ step }) => references[step]))].join(" and ");
  const disabled = !canSettle || groups.length === 0;
  const dialog = { onDone: onSettled, onClose: () => setAsking(null) };

  async function allow(some: Group[], moment: string) {
    // Each step and column has its own place in a dataset.
    const placeOf = ({ step, column }: Group) => JSON.stringify([step, column]);
    for (const place of new Set(some.map(placeOf))) {
      const query = shownIn(
        moment,
        some.filter((group) => placeOf(group) === place),
      );
      await http.POST("/api/flows/{name}/rejects/allow", { params: { path: { name: flow }, query } });
    }
    return settle(flow, "replay", shownIn(moment, some));
  }

  return (
    <>
      <Button icon={RotateCw} disabled={disabled} busy={replay.isPending} onClick={() => replay.mutate()}>
        Replay
      </Button>
      {Object.keys(references).length > 0 && (
        <Button
          icon={ListPlus}
          disabled={disabled || missing.length === 0}
          onClick={() => setAsking({ to: "allow", groups: missing, asOf })}
        >
          Add to {datasetsOf(missing) || "the reference"}
        </Button>
      )}
      <Button icon={Trash2} disabled={disabled} onClick={() => setAsking({ to: "discard", groups, asOf })}>
        Discard
      </Button>
      {asking?.to === "allow" && (
        <ActionDialog
          {...dialog}
          title={`Add to ${datasetsOf(asking.groups)}`}
          description="These values become valid for every flow that uses the dataset. Spellings that the step takes for one value make one row. Their other columns are left empty."
          action="Add and replay"
          run={() => allow(asking.groups, asking.asOf)}
        >
          <Table
            label="Values"
            rows={asking.groups}
            rowKey={({ id }) => id}
            columns={[
              { header: "Value", cell: ({ value }) => <CellText text={value ?? ""} /> },
              { header: "Rejects", end: true, cell: ({ count }) => count },
            ]}
          />
        </ActionDialog>
      )}
      {asking?.to === "discard" && (
        <ActionDialog
          {...dialog}
          title={`Discard ${plural(
            asking.groups.reduce((sum, { count }) => sum + count, 0),
            "record",
          )}?`}
          description="They are never written. They count as filtered out, and stay on record. Any that have come since stay open."
          action="Discard"
          danger
          run={() => settle(flow, "discard", shownIn(asking.asOf, asking.groups))}
        />
      )}
    </>
  );
}
