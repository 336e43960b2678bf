import { useState } from "react";
import { useNavigate } from "react-router";
import { http, type Schemas, unwrap } from "@/api/client";
import { lastProject, pathIn, rememberProject } from "@/shell/project";
import { ActionDialog, announce, Field, Input, Notice, titleOf } from "@/ui";

type Project = Schemas["ProjectReport"];

/** Without a project, it makes a new one. */
export function DescribeDialog({ project, onClose }: { project?: Project; onClose: () => void }) {
  const navigate = useNavigate();
  const [typed, setTyped] = useState("");
  const [description, setDescription] = useState(project?.description ?? "");
  const name = project?.name ?? typed.trim();
  const params = { path: { name }, query: { description, replace: project !== undefined } };
  return (
    <ActionDialog
      title={project ? `Describe ${name}` : "New project"}
      action={project ? "Save" : "Create"}
      ready={name !== ""}
      run={() => unwrap(http.PUT("/api/projects/{name}", { params }))}
      onDone={() => project ?? navigate(pathIn(name))}
      onClose={onClose}
    >
      {!project && (
        <Field label="Name">
          <Input value={typed} placeholder="web-shop" onChange={({ target }) => setTyped(target.value)} />
        </Field>
      )}
      <Field label="What it is for">
        <Input value={description} onChange={({ target }) => setDescription(target.value)} />
      </Field>
    </ActionDialog>
  );
}

export function DeleteDialog({
  project: { name, holds },
  onClose,
}: {
  project: Project;
  onClose: () => void;
}) {
  const [typed, setTyped] = useState("");
  const held = Object.entries(holds).filter(([, names]) => names.length > 0);
  const force = held.length > 0;
  return (
    <ActionDialog
      title={`Delete ${name}?`}
      description={
        force ? "All that it holds goes too, for good. What its flows and jobs wrote stays." : "It is empty."
      }
      action="Delete"
      danger
      ready={!force || typed.trim() === name}
      run={() =>
        unwrap(http.DELETE("/api/projects/{name}", { params: { path: { name }, query: { force } } }))
      }
      onDone={(verdict) => {
        if (lastProject() === name) rememberProject("default");
        announce(verdict);
      }}
      onClose={onClose}
    >
      {force && (
        <>
          <Notice tone="changed">
            {held.map(([kind, names]) => (
              <p key={kind}>
                <strong>{titleOf(kind)}:</strong> {names.join(", ")}
              </p>
            ))}
          </Notice>
          <Field label="Type its name to confirm">
            <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
          </Field>
        </>
      )}
    </ActionDialog>
  );
}
