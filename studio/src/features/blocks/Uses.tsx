import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Badge, Button, Table } from "@/ui";
import styles from "./Blocks.module.css";
import { CatchUpDialog } from "./CatchUpDialog";

/** The flows, jobs and drafts that use a block, and the version that each has. */
export function Uses({ block }: { block: Schemas["BlockReport"] }) {
  const project = useProject();
  const { flows, jobs, drafts, version } = block;
  const [asked, setAsked] = useState<Schemas["BlockUse"]>();
  const rows = [
    ...flows.map(({ flow, ...use }) => ({ section: "flows", name: flow, ...use })),
    ...jobs.map((name) => ({ section: "jobs", name, version, behind: false })),
    ...drafts.map((name) => ({ section: "drafts", name, version, behind: false })),
  ];
  if (rows.length === 0) return null;
  return (
    <div className={styles.uses}>
      <Table
        label="What uses the block"
        rows={rows}
        rowKey={({ section, name }) => `${section}/${name}`}
        columns={[
          {
            header: "Used by",
            cell: ({ section, name }) => <Link to={pathIn(project, section, name)}>{name}</Link>,
          },
          { header: "Runs with", cell: (use) => `Version ${use.version}` },
          {
            header: "State",
            cell: ({ section, behind }) =>
              section !== "flows" ? (
                <span className="muted">
                  {section === "jobs" ? "A job takes the latest at each run" : "A draft takes the latest"}
                </span>
              ) : (
                <Badge tone={behind ? "changed" : "valid"}>{behind ? "Behind" : "Up to date"}</Badge>
              ),
          },
          {
            header: "Actions",
            end: true,
            unlabelled: true,
            cell: ({ name, behind }) =>
              behind && (
                <Button onClick={() => setAsked(flows.find(({ flow }) => flow === name))}>
                  Publish again
                </Button>
              ),
          },
        ]}
      />
      {asked && <CatchUpDialog block={block} use={asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}
