import { useMutation } from "@tanstack/react-query";
import { ListPlus, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, http } from "@/api/client";
import { ActionDialog, Button, plural, Table } from "@/ui";
import { CellText } from "../editor/grid/CellText";
import { named } from "../flows/queries";
import { batched, choiceOf, type Group, keyOf, settle, type Settlement } from "./settling";

interface Props {
  flow: string;
  groups: Group[];
  canSettle: boolean;
  onSettled: (reports: Settlement[]) => void;
}

/** What can be done with the groups that are ticked. */
export function GroupActions({ flow, groups, canSettle, onSettled }: Props) {
  const references = api.useQuery("get", "/api/flows/{name}/rejects/references", named(flow)).data ?? {};
  // The list is live, so a dialog holds on to the groups that it was opened for.
  const [asking, setAsking] = useState<{ to: "allow" | "discard"; groups: Group[] } | null>(null);
  const replay = useMutation({
    mutationFn: () => settle(flow, "replay", batched(groups)),
    onSuccess: onSettled,
  });
  const missing = groups.filter(({ step, value }) => value !== null && Object.hasOwn(references, step));
  const datasetsOf = (some: Group[]) => [...new Set(some.map(({ step }) => references[step]))].join(" and ");
  const disabled = !canSettle || groups.length === 0;
  const dialog = { onDone: onSettled, onClose: () => setAsking(null) };

  async function allow(some: Group[]) {
    for (const query of batched(some)) {
      await http.POST("/api/flows/{name}/rejects/allow", { params: { path: { name: flow }, query } });
    }
    return settle(flow, "replay", batched(some));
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
          onClick={() => setAsking({ to: "allow", groups: missing })}
        >
          Add to {datasetsOf(missing) || "the reference"}
        </Button>
      )}
      <Button icon={Trash2} disabled={disabled} onClick={() => setAsking({ to: "discard", groups })}>
        Discard
      </Button>
      {asking?.to === "allow" && (
        <ActionDialog
          {...dialog}
          title={`Add to ${datasetsOf(asking.groups)}`}
          description="These values become valid for every flow that uses the dataset. Their other columns are left empty."
          action="Add and replay"
          run={() => allow(asking.groups)}
        >
          <Table
            label="Values"
            rows={asking.groups}
            rowKey={keyOf}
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
          description="They are never written, nor any that have joined these groups since. They count as filtered out, and stay on record."
          action="Discard"
          danger
          run={() => settle(flow, "discard", asking.groups.map(choiceOf))}
        />
      )}
    </>
  );
}
