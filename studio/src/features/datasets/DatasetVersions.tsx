import { useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useState } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import { ActionDialog, Ago, announce, Badge, formatCount, IconButton, plural, Table, useConsent } from "@/ui";
import { named } from "../flows/queries";

export function DatasetVersions({ name, current }: { name: string; current: number }) {
  const [back, setBack] = useState<Schemas["DatasetVersion"] | null>(null);
  const consent = useConsent();
  const { data: versions = [] } = useQuery({
    queryKey: ["get", "dataset-versions", name, current],
    queryFn: () => unwrap(http.GET("/api/datasets/{name}/versions", named(name))),
    placeholderData: (previous) => previous,
  });
  return (
    <>
      <Table
        label="Versions"
        rows={versions.toReversed()}
        rowKey={({ version }) => version}
        columns={[
          { header: "Version", cell: ({ version }) => version },
          { header: "Made", cell: ({ changed }) => <Ago time={changed} /> },
          { header: "Rows", end: true, cell: ({ rows }) => formatCount(rows) },
          {
            header: "Actions",
            end: true,
            unlabelled: true,
            cell: (each) =>
              each.version >= current ? (
                <Badge tone="valid">Current</Badge>
              ) : (
                <IconButton
                  icon={Undo2}
                  label={`Roll back to version ${each.version}`}
                  onClick={() => setBack(each)}
                />
              ),
          },
        ]}
      />
      {back && (
        <ActionDialog
          title={`Roll back to version ${back.version}`}
          description={`Its ${plural(back.rows, "row")} become a new version, which flows use from then on.`}
          action="Roll back"
          about={{ version: current }}
          run={(headers) =>
            consent.attempt((force) =>
              unwrap(
                http.POST("/api/datasets/{name}/rollback", {
                  params: { path: { name }, query: { version: back.version, force } },
                  headers,
                }),
              ),
            )
          }
          onDone={announce}
          onClose={() => {
            setBack(null);
            consent.withdraw();
          }}
        >
          {consent.box}
        </ActionDialog>
      )}
    </>
  );
}
