import { Ellipsis, TextCursorInput, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { http, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { ActionDialog, announce, IconButton, Menu, MenuItem, MenuSeparator, useConsent } from "@/ui";
import { Losses } from "./Losses";
import { type Status } from "./queries";
import { RenameDialog } from "./RenameDialog";
import { usePause } from "./usePause";

export function FlowMenu({ flow }: { flow: Status }) {
  const project = useProject();
  const navigate = useNavigate();
  const pause = usePause(flow);
  const consent = useConsent();
  const [asking, setAsking] = useState<"rename" | "delete" | null>(null);
  const close = () => {
    setAsking(null);
    consent.withdraw();
  };
  const accepted = flow.version !== null;
  return (
    <>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`More for the flow ${flow.name}`} />}>
        <MenuItem icon={pause.icon} disabled={!accepted} onSelect={pause.toggle}>
          {pause.label}
        </MenuItem>
        <MenuItem icon={TextCursorInput} disabled={!accepted} onSelect={() => setAsking("rename")}>
          Rename
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={() => setAsking("delete")}>
          Delete
        </MenuItem>
      </Menu>
      {asking === "rename" && <RenameDialog flow={flow} onClose={close} />}
      {asking === "delete" && (
        <ActionDialog
          help="deleteFlow"
          title={`Delete ${flow.name}?`}
          description="It stops for good. What it has written stays, and so does its draft."
          action="Delete"
          danger
          about={flow}
          run={(headers) =>
            consent.attempt((force) =>
              unwrap(
                http.DELETE("/api/flows/{name}", {
                  params: { path: { name: flow.name }, query: { force } },
                  headers,
                }),
              ),
            )
          }
          onDone={(verdict) => {
            announce(verdict);
            void navigate(pathIn(project, "flows"));
          }}
          onClose={close}
        >
          {accepted && <Losses flow={flow} />}
          {consent.box}
        </ActionDialog>
      )}
    </>
  );
}
