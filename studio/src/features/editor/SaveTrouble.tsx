import { useState } from "react";
import { Button, Notice, sentence } from "@/ui";
import { NameDialog } from "./dialogs/NameDialog";
import { useDrafts } from "./draft/useDrafts";
import styles from "./Editor.module.css";
import { useEditor } from "./session";

/** Says why the draft is not saved, with the ways out. */
export function SaveTrouble() {
  const { name, draft, store } = useEditor();
  const [copying, setCopying] = useState(false);
  const drafts = useDrafts();
  if (draft.status !== "conflict" && draft.status !== "failed") return null;
  const conflict = draft.status === "conflict";

  async function copy(to: string) {
    const content = store.snapshot();
    await drafts.copy(to, content);
    store.keptElsewhere(content);
    await drafts.show(to);
  }

  const actions = (
    <>
      <Button onClick={() => setCopying(true)}>Keep mine as a copy</Button>
      <Button onClick={conflict ? store.takeTheirs : store.sync}>
        {conflict ? "Take theirs" : "Try again"}
      </Button>
    </>
  );
  return (
    <div className={styles.banner}>
      <Notice help="saving" tone="invalid" action={actions}>
        {conflict
          ? "Someone else has changed the same part of this draft. Their change is saved, and yours is not."
          : `Your changes are not saved. ${sentence(draft.failure ?? "")}`}
      </Notice>
      {copying && (
        <NameDialog
          title="Keep your version"
          action="Save the copy"
          initial={`${name}-copy`}
          onName={copy}
          onClose={() => setCopying(false)}
        />
      )}
    </div>
  );
}
