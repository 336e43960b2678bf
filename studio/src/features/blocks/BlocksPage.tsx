import { useMutation } from "@tanstack/react-query";
import { Blocks, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { basedOn, http, type Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import {
  Badge,
  ConfirmDialog,
  Empty,
  formatAgo,
  IconButton,
  LinkButton,
  Loaded,
  Notice,
  Page,
  plural,
  sentence,
  Table,
  titleOf,
} from "@/ui";
import { useBlocks } from "./queries";
import { NEW } from "./routes";
import { TECHNOLOGIES } from "./technologies";

type Block = Schemas["BlockReport"];

export function BlocksPage() {
  const project = useProject();
  const list = useBlocks();
  const create = (
    <LinkButton variant="primary" icon={Plus} to={pathIn(project, "blocks", NEW)}>
      New block
    </LinkButton>
  );
  return (
    <Page
      title="Blocks"
      description="Steps of your own. Each appears in the menu of operations and on the canvas, with a form."
      actions={create}
    >
      <Loaded query={list}>
        {(blocks) =>
          blocks.length > 0 ? (
            <BlockTable blocks={blocks} />
          ) : (
            <Empty icon={Blocks} title="No blocks yet">
              Choose New block to make one of a few steps, an expression, JavaScript or a Java plugin.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function BlockTable({ blocks }: { blocks: Block[] }) {
  const project = useProject();
  return (
    <Table
      label="Blocks"
      rows={blocks}
      rowKey={({ name }) => name}
      columns={[
        { header: "Name", cell: ({ name }) => <Link to={pathIn(project, "blocks", name)}>{name}</Link> },
        { header: "Description", width: "28%", cell: ({ description }) => description },
        { header: "Category", cell: ({ category }) => titleOf(category) },
        { header: "Technology", cell: ({ technology }) => TECHNOLOGIES[technology]?.label },
        { header: "Licence or owner", cell: ({ licence }) => licence },
        { header: "Used by", cell: (block) => <Users block={block} /> },
        { header: "Version", end: true, cell: ({ version }) => version },
        {
          header: "Saved",
          end: true,
          cell: ({ saved }) => <span className="muted">{formatAgo(saved)}</span>,
        },
        {
          header: "Actions",
          end: true,
          unlabelled: true,
          width: 52,
          cell: (block) => <Delete block={block} />,
        },
      ]}
    />
  );
}

function Users({ block: { flows, jobs } }: { block: Block }) {
  const behind = flows.filter((use) => use.behind).length;
  const users = [
    flows.length > 0 && plural(flows.length, "flow"),
    jobs.length > 0 && plural(jobs.length, "job"),
  ];
  return (
    <span className="row">
      {users.filter(Boolean).join(", ") || <span className="muted">Nothing yet</span>}
      {behind > 0 && <Badge tone="changed">{behind} behind</Badge>}
    </span>
  );
}

function Delete({ block }: { block: Schemas["BlockReport"] }) {
  const { name } = block;
  const project = useProject();
  const [asking, setAsking] = useState(false);
  const removal = useMutation({
    mutationFn: () =>
      http.DELETE("/api/projects/{project}/blocks/{name}", {
        params: { path: { project, name } },
        headers: basedOn(block),
      }),
    meta: { inline: true },
  });
  return (
    <>
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setAsking(true)} />
      {asking && (
        <ConfirmDialog
          title={`Delete ${name}?`}
          description="Drafts that use it will show that step as unknown."
          action="Delete"
          busy={removal.isPending}
          onConfirm={removal.mutate}
          onClose={() => {
            setAsking(false);
            removal.reset();
          }}
        >
          {removal.error && <Notice tone="invalid">{sentence(removal.error.message)}</Notice>}
        </ConfirmDialog>
      )}
    </>
  );
}
