import { Ellipsis, Pencil, Plug, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, http, type Schemas, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import {
  ActionDialog,
  announce,
  Badge,
  Button,
  Empty,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  Notice,
  Page,
  sentence,
  Table,
} from "@/ui";
import { useConnections } from "../editor/queries";
import { inProject } from "../jobs/definition";
import { ConnectionDialog } from "./ConnectionDialog";

type Connection = Schemas["ConnectionReport"];

export function ConnectionsPage() {
  const project = useProject();
  const connections = useConnections();
  const [editing, setEditing] = useState<{ connection?: Connection } | null>(null);
  const [deleting, setDeleting] = useState<Schemas["ConnectionReport"] | null>(null);
  const trial = api.useMutation("post", "/api/projects/{project}/connections/{name}/test");
  const test = (name: string) => trial.mutate(inProject(project, name));

  const actionsOf = (connection: Connection) => (
    <span className="row" style={{ justifyContent: "flex-end" }}>
      <Button
        busy={trial.isPending && trial.variables.params.path.name === connection.name}
        onClick={() => test(connection.name)}
      >
        Test
      </Button>
      <Menu
        align="end"
        trigger={
          <IconButton icon={Ellipsis} label={`More for ${connection.name}`} disabled={!connection.project} />
        }
      >
        <MenuItem icon={Pencil} onSelect={() => setEditing({ connection })}>
          Change
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => setDeleting(connection)}>
          Delete
        </MenuItem>
      </Menu>
    </span>
  );

  return (
    <Page
      title="Connections"
      description="Databases, folders and buckets that flows and jobs reach by name."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
          New connection
        </Button>
      }
    >
      <Loaded query={connections}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Plug} title="No connections yet">
              Add one to read or write a database, a folder or a bucket. Uploads and topics need none.
            </Empty>
          ) : (
            <Table
              label="Connections"
              rows={all}
              rowKey={({ name }) => name}
              columns={[
                {
                  header: "Name",
                  cell: (each) => (
                    <span className="row">
                      <Link to={pathIn(project, "connections", each.name)}>{each.name}</Link>
                      {!each.project && <Badge>The server's own</Badge>}
                    </span>
                  ),
                },
                {
                  header: "Leads to",
                  cell: ({ place, problem }) => (
                    <>
                      {sentence(place ?? "")}
                      <p style={{ color: "var(--invalid)" }}>{problem}</p>
                    </>
                  ),
                },
                {
                  header: "For",
                  cell: ({ access }) => (access === "write" ? "Reading and writing" : "Reading"),
                },
                {
                  header: "Used by",
                  cell: ({ users }) => users.join(", ") || <span className="muted">No flow or job</span>,
                },
                { header: "Actions", end: true, unlabelled: true, cell: actionsOf },
              ]}
            />
          )
        }
      </Loaded>
      {trial.data && (
        <Notice tone={trial.data.works ? "valid" : "invalid"}>
          <strong>{trial.data.works ? "It works." : "It does not work."}</strong>{" "}
          {sentence(trial.data.message)}
        </Notice>
      )}
      {editing && <ConnectionDialog {...editing} onSaved={test} onClose={() => setEditing(null)} />}
      {deleting && (
        <ActionDialog
          title={`Delete ${deleting.name}?`}
          description="Only the connection goes. The data that it leads to stays."
          action="Delete"
          danger
          about={deleting}
          run={(headers) =>
            unwrap(
              http.DELETE("/api/projects/{project}/connections/{name}", {
                ...inProject(project, deleting.name),
                headers,
              }),
            )
          }
          onDone={(verdict) => {
            trial.reset();
            announce(verdict);
          }}
          onClose={() => setDeleting(null)}
        />
      )}
    </Page>
  );
}
