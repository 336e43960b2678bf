import { useState } from "react";
import { useNavigate } from "react-router";
import { http, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { ActionDialog, announce, Field, Input } from "@/ui";
import type { Status } from "./queries";

export function RenameDialog({ flow, onClose }: { flow: Status; onClose: () => void }) {
  const { name } = flow;
  const project = useProject();
  const navigate = useNavigate();
  const [typed, setTyped] = useState(name);
  const to = typed.trim();
  return (
    <ActionDialog
      help="renameFlow"
      title={`Rename ${name}`}
      description="It goes on from the same record, and keeps its state, versions, rejects and sinks. Its draft, and all that reads it, take the new name too."
      action="Rename"
      ready={to !== "" && to !== name}
      about={flow}
      run={(headers) =>
        unwrap(http.POST("/api/flows/{name}/rename", { params: { path: { name }, query: { to } }, headers }))
      }
      onDone={(verdict) => {
        announce({ ...verdict, notes: [] });
        void navigate(pathIn(project, "flows", to));
      }}
      onClose={onClose}
    >
      <Field label="New name" help="Its metrics and its rejects topic follow the name.">
        <Input value={typed} onChange={({ target }) => setTyped(target.value)} />
      </Field>
    </ActionDialog>
  );
}
