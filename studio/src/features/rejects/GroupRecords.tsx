import { useQuery } from "@tanstack/react-query";
import { Footprints, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { http, unwrap } from "@/api/client";
import { ActionDialog, IconButton, Loaded, Table } from "@/ui";
import { useTraceAddress } from "../trace/address";
import { CorrectDialog } from "./CorrectDialog";
import { readRejects, type Reject } from "./lines";
import { RecordText } from "./RecordText";
import { type Group, settle, type Settlement, shownIn } from "./settling";

const MOST_SHOWN = 50;

interface Props {
  flow: string;
  group: Group;
  asOf: string;
  canSettle: boolean;
  onSettled: (report: Settlement) => void;
}

/** The first records of a group, each to trace, correct or discard. */
export function GroupRecords({ flow, group, asOf, canSettle, onSettled }: Props) {
  const [asking, setAsking] = useState<{ to: "correct" | "discard"; reject: Reject } | null>(null);
  const navigate = useNavigate();
  const traceOf = useTraceAddress(flow);
  const among = shownIn(asOf, [group]);
  const params = { path: { name: flow }, query: { ...among, limit: MOST_SHOWN } };
  const records = useQuery({
    queryKey: ["get", "rejects", flow, among],
    queryFn: async () =>
      readRejects(await unwrap(http.GET("/api/flows/{name}/rejects", { params, parseAs: "text" }))),
    structuralSharing: false,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const dialog = { onDone: onSettled, onClose: () => setAsking(null) };
  return (
    <>
      <Loaded query={records}>
        {(rejects) => (
          <Table
            label="Records"
            rows={rejects}
            rowKey={({ origin }) => origin ?? ""}
            columns={[
              {
                header:
                  group.count > MOST_SHOWN
                    ? `The group's first ${MOST_SHOWN} records`
                    : "The group's records",
                cell: (reject) => <RecordText {...reject} />,
              },
              {
                header: "Actions",
                end: true,
                unlabelled: true,
                cell: (reject) => (
                  <>
                    <IconButton
                      icon={Footprints}
                      label="Trace this record"
                      onClick={() => navigate(traceOf(reject.origin ?? ""))}
                    />
                    <IconButton
                      icon={Pencil}
                      label="Correct this record"
                      disabled={!canSettle || records.isFetching}
                      onClick={() => setAsking({ to: "correct", reject })}
                    />
                    <IconButton
                      icon={Trash2}
                      label="Discard this record"
                      disabled={!canSettle || records.isFetching}
                      onClick={() => setAsking({ to: "discard", reject })}
                    />
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {asking?.to === "correct" && (
        <CorrectDialog flow={flow} reject={asking.reject} among={among} {...dialog} />
      )}
      {asking?.to === "discard" && (
        <ActionDialog
          {...dialog}
          title="Discard this record?"
          description="It is never written, and counts as filtered out. It stays on record."
          action="Discard"
          danger
          run={() => settle(flow, "discard", { ...among, origin: [asking.reject.origin ?? ""] })}
        >
          <RecordText {...asking.reject} />
        </ActionDialog>
      )}
    </>
  );
}
