import { Database } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Ago, Badge, Button, formatCount, Loaded, Page, Table } from "@/ui";
import { useDatasets } from "../editor/queries";
import { DatasetDrop, FileDialog, type Upload } from "./FileDialog";
import { SourceDialog } from "./SourceDialog";

export function DatasetsPage() {
  const datasets = useDatasets();
  const [upload, setUpload] = useState<Upload | null>(null);
  const [fromSource, setFromSource] = useState(false);
  return (
    <Page
      title="Datasets"
      description="Tables that steps check values against or join with, such as a list of products."
      actions={
        <Button icon={Database} onClick={() => setFromSource(true)}>
          From a table or topic
        </Button>
      }
    >
      <DatasetDrop
        label="Drop a file here to make it a dataset, or click to choose one"
        onUpload={setUpload}
      />
      <Loaded query={datasets}>{(all) => all.length > 0 && <DatasetTable datasets={all} />}</Loaded>
      {upload && <FileDialog upload={upload} onClose={() => setUpload(null)} />}
      {fromSource && <SourceDialog onClose={() => setFromSource(false)} />}
    </Page>
  );
}

function DatasetTable({ datasets }: { datasets: Schemas["DatasetReport"][] }) {
  const project = useProject();
  return (
    <Table
      label="Datasets"
      rows={datasets}
      rowKey={({ name }) => name}
      columns={[
        {
          header: "Name",
          cell: ({ name, feed }) => (
            <span className="row">
              <Link to={pathIn(project, "datasets", name)}>{name}</Link>
              {feed?.follows && (
                <Badge tone={feed.error ? "invalid" : "accent"}>
                  {feed.error ? "Behind" : "Follows"} {feed.topic}
                </Badge>
              )}
            </span>
          ),
        },
        {
          header: "Used by",
          cell: ({ flows, jobs }) =>
            [...flows, ...jobs.map((job) => job.replace(`${project}/`, ""))].join(", ") || (
              <span className="muted">No flow or job</span>
            ),
        },
        { header: "Rows", end: true, cell: ({ rows }) => formatCount(rows) },
        { header: "Columns", end: true, cell: ({ columns }) => columns.length },
        { header: "Version", end: true, cell: ({ version }) => version },
        { header: "Changed", end: true, cell: ({ changed }) => <Ago time={changed} /> },
      ]}
    />
  );
}
