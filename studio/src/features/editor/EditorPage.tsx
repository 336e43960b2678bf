import { FileQuestion } from "lucide-react";
import { Suspense, useEffect, useEffectEvent } from "react";
import { useParams } from "react-router";
import { api, ApiFailure, type Schemas } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Empty, LinkButton, Loaded, Loading } from "@/ui";
import { SampleNotice } from "./data/SampleNotice";
import { JoinDialog } from "./dialogs/JoinDialog";
import { StandardizeDialog } from "./dialogs/StandardizeDialog";
import styles from "./Editor.module.css";
import { EditorHeader } from "./EditorHeader";
import { PendingPanel } from "./forms/PendingPanel";
import { SaveTrouble } from "./SaveTrouble";
import { type Session, SessionContext, useSession } from "./session";
import { StepsPanel } from "./steps/StepsPanel";
import { tabs } from "./tabs";
import { UnfinishedWork } from "./UnfinishedWork";
import { unhurried } from "./Unhurried";

const Steps = unhurried(StepsPanel);

export function EditorPage() {
  const project = useProject();
  const name = useParams().draft ?? "";
  // Read once for each opening: from then on the draft keeps itself up to date.
  const draft = api.useQuery(
    "get",
    "/api/projects/{project}/drafts/{name}",
    { params: { path: { project, name } } },
    { gcTime: 0, staleTime: "static" },
  );
  const failure: unknown = draft.error;
  if (failure instanceof ApiFailure && failure.status === 404) {
    return (
      <Empty
        icon={FileQuestion}
        title={`There is no draft called ${name}`}
        action={<LinkButton to={pathIn(project, "drafts")}>See all drafts</LinkButton>}
      >
        It may have been renamed or deleted.
      </Empty>
    );
  }
  return (
    <Loaded query={draft}>{(saved) => <Editor key={saved.name} project={project} saved={saved} />}</Loaded>
  );
}

function Editor({ project, saved }: { project: string; saved: Schemas["Draft"] }) {
  const session = useSession(project, saved);
  const path = useParams().tab;
  const tab = tabs.find((each) => each.path === path) ?? tabs[0];
  const { pending } = session;
  useShortcuts(session);
  // The formula line is part of one tab, and so what was typed in it goes on in a form.
  const leaveLine = useEffectEvent(() => pending?.place === "line" && session.moveTo("panel"));
  useEffect(() => void leaveLine(), [path]);
  return (
    <SessionContext value={session}>
      <title>{`${saved.name} · Refinery`}</title>
      <EditorHeader />
      <SaveTrouble />
      <UnfinishedWork />
      <div className={styles.body}>
        {!tab?.wide && <Steps />}
        <div className={styles.tab}>
          {tab?.path !== "yaml" && tab?.path !== "explore" && <SampleNotice />}
          <Suspense fallback={<Loading />}>{tab && <tab.Component />}</Suspense>
        </div>
        {pending?.place === "panel" && <PendingPanel key={pending.serial} pending={pending} />}
      </div>
      {pending?.place === "dialog" &&
        (pending.value.op === "join" ? (
          <JoinDialog pending={pending} />
        ) : (
          <StandardizeDialog pending={pending} />
        ))}
    </SessionContext>
  );
}

function useShortcuts({ pending, showing, close, leaving, select, undo, redo }: Session) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      const target = event.target as HTMLElement;
      if (event.defaultPrevented || target.closest("[role=dialog], [role=menu]")) return;
      if (event.key === "Escape") {
        if (!pending && !showing.where) select(null);
        else if (pending?.place === "panel") leaving(close);
        else close();
        return;
      }
      const key = event.key.toLowerCase();
      // An editor of code with something of its own to undo has done so by now.
      const typing =
        target.closest("input:not([type=checkbox]), textarea") ??
        (pending && target.closest("[contenteditable]"));
      if (typing || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) redo();
      else undo();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
