import { useQuery } from "@tanstack/react-query";
import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import { Badge, Figures, Findings, formatCount, Loading, plural, Table, type Tone, Trouble } from "@/ui";
import { parseOrKeep } from "../rejects/lines";
import { RecordText } from "../rejects/RecordText";
import styles from "./Publish.module.css";

type Example = Schemas["DiffExample"];

const CHANGES: Record<Example["change"], [string, Tone]> = {
  changed: ["Changed", "changed"],
  newly_accepted: ["Newly accepted", "valid"],
  newly_rejected: ["Newly rejected", "invalid"],
  newly_filtered: ["Newly filtered out", "neutral"],
  changed_totals: ["Total changed", "changed"],
};

/** Tries a text beside the live version, anew for each dialog. */
export const useEffects = (name: string, text: string, live: { version: number } | null | undefined) =>
  useQuery({
    queryKey: ["effects", name, text, live],
    queryFn: () =>
      unwrap(
        http.POST("/api/flows/{name}/diff", {
          params: { path: { name } },
          ...rawBody(text, "application/yaml"),
        }),
      ),
    gcTime: 0,
    staleTime: Infinity,
    enabled: Boolean(live),
  });

/** What a text would do to recent records. */
export function Effects({ query: { data, error } }: { query: ReturnType<typeof useEffects> }) {
  if (error) return <Trouble error={error} />;
  if (!data) return <Loading>Trying it on recent records…</Loading>;
  const columns = Object.entries(data.columns).map(([name, count]) => `${name} (${formatCount(count)})`);
  return (
    <>
      <Findings tone="changed" findings={data.resets} />
      <h3>
        On the last {plural(data.records, "record")}, beside version {data.version}
      </h3>
      <Figures
        figures={[
          { label: "The same", value: data.same },
          { label: "Changed", value: data.changed, tone: "changed" },
          { label: "Newly accepted", value: data.newly_accepted, tone: "valid" },
          { label: "Newly rejected", value: data.newly_rejected, tone: "invalid" },
          { label: "Newly filtered out", value: data.newly_filtered },
          ...(data.changed_totals > 0 ? [{ label: "Totals changed", value: data.changed_totals }] : []),
        ]}
      />
      {columns.length > 0 && <p className="muted">Columns that change: {columns.join(", ")}</p>}
      <Findings tone="neutral" findings={data.notes} />
      {data.examples.length > 0 && (
        <div>
          <Table
            label="Examples"
            rows={data.examples}
            rowKey={(_, index) => index}
            columns={[
              {
                header: "Example",
                width: 150,
                cell: ({ change }) => <Badge tone={CHANGES[change][1]}>{CHANGES[change][0]}</Badge>,
              },
              { header: "What happens", width: "34%", cell: (example) => <Outcome example={example} /> },
              {
                header: "The record",
                cell: ({ record }) => record && <RecordText record={parseOrKeep(record)} column={null} />,
              },
            ]}
          />
        </div>
      )}
    </>
  );
}

function Outcome({ example: { change, reason, cells } }: { example: Example }) {
  return (
    <div className={styles.example}>
      {reason && <span>{change === "newly_rejected" ? reason : `Was rejected: ${reason}`}</span>}
      {cells.map(({ column, before, after }, index) => (
        <span key={index}>
          {column}: <del>{before ?? "absent"}</del> → <ins>{after ?? "absent"}</ins>
        </span>
      ))}
    </div>
  );
}
