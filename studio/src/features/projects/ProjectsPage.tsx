import { useMutation } from "@tanstack/react-query";
import { Download, Ellipsis, Pencil, Plus, Trash2, Upload } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, http, type Schemas } from "@/api/client";
import { pathIn } from "@/shell/project";
import {
  Button,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  MenuSeparator,
  Page,
  saveFile,
  Table,
  titleOf,
} from "@/ui";
import { named } from "../flows/queries";
import { DeleteDialog, DescribeDialog } from "./dialogs";
import { ImportDialog } from "./ImportDialog";

type Project = Schemas["ProjectReport"];

const KINDS = ["flows", "drafts", "jobs", "datasets", "connections"];

export function ProjectsPage() {
  const projects = api.useQuery("get", "/api/projects");
  const [asking, setAsking] = useState<"create" | "import" | null>(null);
  const close = () => setAsking(null);
  const actions = (
    <>
      <Button icon={Upload} onClick={() => setAsking("import")}>
        Import
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setAsking("create")}>
        New project
      </Button>
    </>
  );
  return (
    <Page
      title="Projects"
      description="A project keeps flows, jobs and their data together."
      actions={actions}
    >
      <Loaded query={projects}>
        {(all) => (
          <Table
            label="Projects"
            rows={all}
            rowKey={({ name }) => name}
            columns={[
              { header: "Name", cell: ({ name }) => <Link to={pathIn(name)}>{name}</Link> },
              {
                header: "Description",
                cell: ({ description }) => <span className="muted">{description}</span>,
              },
              ...KINDS.map((kind) => ({
                header: titleOf(kind),
                end: true,
                width: 100,
                cell: ({ holds }: Project) => holds[kind]?.length ?? 0,
              })),
              {
                header: "Actions",
                end: true,
                unlabelled: true,
                width: 52,
                cell: (each) => <ProjectMenu project={each} />,
              },
            ]}
          />
        )}
      </Loaded>
      {asking === "create" && <DescribeDialog onClose={close} />}
      {asking === "import" && <ImportDialog onClose={close} />}
    </Page>
  );
}

function ProjectMenu({ project }: { project: Project }) {
  const { name } = project;
  const [asking, setAsking] = useState<"describe" | "delete" | null>(null);
  const close = () => setAsking(null);
  const exporting = useMutation({
    mutationFn: async () => {
      const { data } = await http.GET("/api/projects/{name}/export", { ...named(name), parseAs: "blob" });
      saveFile(`${name}.zip`, data as Blob);
    },
  });
  return (
    <>
      <Menu
        align="end"
        trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} busy={exporting.isPending} />}
      >
        <MenuItem icon={Pencil} onSelect={() => setAsking("describe")}>
          Describe
        </MenuItem>
        <MenuItem icon={Download} hint=".zip" onSelect={() => exporting.mutate()}>
          Export
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger disabled={name === "default"} onSelect={() => setAsking("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {asking === "describe" && <DescribeDialog project={project} onClose={close} />}
      {asking === "delete" && <DeleteDialog project={project} onClose={close} />}
    </>
  );
}
