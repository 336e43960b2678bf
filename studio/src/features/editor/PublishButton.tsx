import { Play, Plus, Rocket } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui";
import { PublishDialog } from "../publish/PublishDialog";
import { RunDialog } from "../publish/RunDialog";
import { readsTopics } from "./draft/naming";
import { useEditor } from "./session";
import { useNewTarget } from "./steps/useNewTarget";

/** What comes next for a draft. An analysis becomes a flow by gaining a target. */
export function PublishButton() {
  const { flow, isReadable } = useEditor();
  const addTarget = useNewTarget();
  const [open, setOpen] = useState(false);
  if (flow.targets.length === 0) {
    return (
      <Button variant="primary" icon={Plus} disabled={!isReadable} onClick={() => addTarget()}>
        Make it a flow
      </Button>
    );
  }
  const stream = readsTopics(flow);
  const Next = stream ? PublishDialog : RunDialog;
  return (
    <>
      <Button variant="primary" icon={stream ? Rocket : Play} onClick={() => setOpen(true)}>
        {stream ? "Publish" : "Run as a job"}
      </Button>
      {open && <Next onClose={() => setOpen(false)} />}
    </>
  );
}
