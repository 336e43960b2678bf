import { useMutation } from "@tanstack/react-query";
import { Copy, Ellipsis, Plus, Radio, TextCursorInput, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, type Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import {
  Badge,
  Button,
  ConfirmDialog,
  FileDrop,
  formatAgo,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  Page,
  Table,
} from "@/ui";
import { NameDialog } from "./dialogs/NameDialog";
import { NewDraftDialog } from "./dialogs/NewDraftDialog";
import type { Mapping } from "./draft/flow";
import { nameOf } from "./draft/naming";
import { useDrafts } from "./draft/useDrafts";
import { readFlow } from "./draft/yaml";
import { FILE_FORMATS, useUpload } from "./forms/SourcePicker";
import { iconOf } from "./steps/describe";

type Draft = Schemas["Draft"];

export function DraftsPage() {
  const project = useProject();
  const list = api.useQuery("get", "/api/projects/{project}/drafts", { params: { path: { project } } });
  const upload = useUpload();
  const [source, setSource] = useState<Mapping | null>(null);
  const actions = (
    <>
      <Button icon={Radio} onClick={() => setSource({ topic: "" })}>
        Clean a live topic
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setSource({ file: "" })}>
        New draft
      </Button>
    </>
  );
  return (
    <Page
      title="Prepare"
      description="Clean data by looking at it. Drafts save themselves, and change nothing until you publish or run them."
      actions={actions}
    >
      <FileDrop
        label="Drop a file here to clean it, or click to choose one"
        hint={FILE_FORMATS}
        busy={upload.isPending}
        onFile={(file) => upload.mutate(file, { onSuccess: (uploaded) => setSource(uploaded) })}
      />
      <Loaded query={list}>{(drafts) => drafts.length > 0 && <DraftTable drafts={drafts} />}</Loaded>
      {source && <NewDraftDialog source={source} onClose={() => setSource(null)} />}
    </Page>
  );
}

export function DraftTable({ drafts }: { drafts: Draft[] }) {
  const project = useProject();
  const rows = drafts
    .toSorted((one, other) => Date.parse(other.saved) - Date.parse(one.saved))
    .map((draft) => ({ draft, flow: readFlow(draft.flow) }));
  return (
    <Table
      label="Drafts"
      rows={rows}
      rowKey={({ draft }) => draft.name}
      columns={[
        {
          header: "Name",
          cell: ({ draft }) => <Link to={pathIn(project, "drafts", draft.name)}>{draft.name}</Link>,
        },
        {
          header: "Source",
          cell: ({ flow }) =>
            flow && Object.entries(flow.sources).map(([name, source]) => <End key={name} end={source} />),
        },
        {
          header: "Target",
          cell: ({ flow }) =>
            flow?.targets.length === 0 ? (
              <Badge>Analysis</Badge>
            ) : (
              flow?.targets.map((target, index) => <End key={index} end={target} />)
            ),
        },
        { header: "Steps", end: true, cell: ({ flow }) => flow?.steps.length },
        {
          header: "Saved",
          end: true,
          cell: ({ draft }) => <span className="muted">{formatAgo(draft.saved)}</span>,
        },
        {
          header: "Actions",
          end: true,
          unlabelled: true,
          width: 52,
          cell: ({ draft }) => <DraftMenu draft={draft} />,
        },
      ]}
    />
  );
}

function End({ end }: { end: Mapping }) {
  const Icon = iconOf(end);
  return (
    <span className="row" style={{ maxWidth: 360 }}>
      <Icon className="muted" />
      <span className="truncate">{nameOf(end)}</span>
    </span>
  );
}

function DraftMenu({ draft }: { draft: Draft }) {
  const drafts = useDrafts();
  const [asking, setAsking] = useState<"rename" | "copy" | "delete" | null>(null);
  const close = () => setAsking(null);
  const removal = useMutation({ mutationFn: () => drafts.remove(draft.name), onSuccess: close });
  return (
    <>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`More for ${draft.name}`} />}>
        <MenuItem icon={TextCursorInput} onSelect={() => setAsking("rename")}>
          Rename
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => setAsking("copy")}>
          Duplicate
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => setAsking("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {asking === "rename" && (
        <NameDialog
          title="Rename the draft"
          description="A flow or job that was made of it keeps its own name."
          action="Rename"
          initial={draft.name}
          onName={(name) => drafts.copy(name, draft).then(() => drafts.remove(draft.name))}
          onClose={close}
        />
      )}
      {asking === "copy" && (
        <NameDialog
          title="Duplicate the draft"
          description="The copy has the same targets until you change them."
          action="Duplicate"
          initial={`${draft.name}-copy`}
          onName={(name) => drafts.copy(name, draft)}
          onClose={close}
        />
      )}
      {asking === "delete" && (
        <ConfirmDialog
          title={`Delete ${draft.name}?`}
          description="Its steps and charts go. A flow or job that was made of it stays."
          action="Delete"
          busy={removal.isPending}
          onConfirm={removal.mutate}
          onClose={close}
        />
      )}
    </>
  );
}
