import { Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { pathIn } from "@/shell/project";
import { Badge, IconButton, Tab, Tabs, Tip } from "@/ui";
import { NameDialog } from "./dialogs/NameDialog";
import { DownloadMenu } from "./DownloadMenu";
import { useDrafts } from "./draft/useDrafts";
import styles from "./Editor.module.css";
import { PublishButton } from "./PublishButton";
import { useEditor } from "./session";
import { tabs } from "./tabs";

const STATUS = { saved: "Saved", saving: "Saving…", failed: "Not saved", conflict: "Not saved" };

export function EditorHeader() {
  const { project, name, flow, draft, store, isReadable, undo, redo, leaving } = useEditor();
  const step = useSearchParams()[0].get("step");
  const [renaming, setRenaming] = useState(false);
  const drafts = useDrafts();

  async function rename(to: string) {
    await store.sync();
    const content = store.snapshot();
    await drafts.copy(to, content);
    store.keptElsewhere(content);
    await drafts.remove(name);
    await drafts.show(to, true);
  }

  return (
    <div className={styles.header}>
      <div className={styles.identity}>
        <h1>
          <Tip text="Rename">
            <button className="truncate" onClick={() => leaving(() => setRenaming(true))}>
              {name}
            </button>
          </Tip>
        </h1>
        <Badge>{isReadable && flow.targets.length === 0 ? "Analysis" : "Draft"}</Badge>
        <span role="status" className={styles.status}>
          {STATUS[draft.status]}
        </span>
      </div>
      <Tabs label="Views of the draft">
        {tabs.map(({ path, label, icon }) => (
          <Tab
            key={path}
            icon={icon}
            to={{ pathname: pathIn(project, "drafts", name, path), search: step ? `?step=${step}` : "" }}
          >
            {label}
          </Tab>
        ))}
      </Tabs>
      <div className={styles.tools}>
        <IconButton icon={Undo2} label="Undo" disabled={draft.past.length === 0} onClick={undo} />
        <IconButton icon={Redo2} label="Redo" disabled={draft.future.length === 0} onClick={redo} />
        <DownloadMenu />
        <PublishButton />
      </div>
      {renaming && (
        <NameDialog
          title="Rename the draft"
          description="A flow or job that was made of it keeps its own name."
          action="Rename"
          initial={name}
          onName={rename}
          onClose={() => setRenaming(false)}
        />
      )}
    </div>
  );
}
