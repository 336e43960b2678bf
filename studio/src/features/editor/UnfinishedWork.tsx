import { useEffect, useEffectEvent, useState } from "react";
import { useBlocker } from "react-router";
import { pathIn } from "@/shell/project";
import { Button, Dialog, sentence } from "@/ui";
import { holdsWork } from "./pending";
import { useEditor } from "./session";
import { titleOfStep } from "./steps/describe";

const LONGEST_WAIT = 5000;

/** Asks before a click or a link would lose a half-filled form, or changes that are not saved. */
export function UnfinishedWork() {
  const { project, name, store, draft, pending, interruption, endInterruption, apply, close } = useEditor();
  const unfinished = holdsWork(pending);
  const home = `${pathIn(project, "drafts", name)}/`;
  const blocker = useBlocker(
    ({ nextLocation }) => !`${nextLocation.pathname}/`.startsWith(home) && (unfinished || store.isUnsaved()),
  );
  const blocked = blocker.state === "blocked";

  // Most often the last change has only not been sent yet, and there is nothing to ask.
  const [stuck, setStuck] = useState(false);
  const saved = useEffectEvent(() => (store.isUnsaved() ? setStuck(true) : blocker.proceed?.()));
  useEffect(() => {
    if (!blocked || unfinished) return;
    void store.sync().then(saved);
    const timer = setTimeout(() => setStuck(true), LONGEST_WAIT);
    return () => clearTimeout(timer);
  }, [blocked, unfinished, store]);

  useEffect(() => {
    if (!unfinished) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [unfinished]);

  function stay() {
    endInterruption();
    setStuck(false);
    blocker.reset?.();
  }

  if (pending && unfinished && (blocked || interruption)) {
    const what = { source: "source", targets: "target", steps: `${titleOfStep(pending.value)} step` };
    const discard = () => {
      endInterruption();
      close();
      interruption?.proceed();
    };
    const keep = async () => {
      endInterruption();
      if (!(await apply())) stay();
    };
    return (
      <Dialog
        title={`Your changes to the ${what[pending.part]} are not applied`}
        onClose={stay}
        onSubmit={keep}
        actions={
          <>
            <Button onClick={stay}>Keep editing</Button>
            <Button onClick={discard}>Discard them</Button>
            <Button type="submit" variant="primary">
              Apply them
            </Button>
          </>
        }
      />
    );
  }
  if (!blocked || !stuck) return null;
  return (
    <Dialog
      help="saving"
      title="This draft is not saved"
      description={`${
        draft.status === "conflict"
          ? "Someone else has changed the same part of it."
          : sentence(draft.failure ?? "the server has not answered yet.")
      } If you leave now, your latest changes are lost.`}
      onClose={stay}
      onSubmit={stay}
      actions={
        <>
          <Button type="submit" variant="primary">
            Stay
          </Button>
          <Button variant="danger" onClick={() => blocker.proceed()}>
            Leave without them
          </Button>
        </>
      }
    />
  );
}
