import { Plus } from "lucide-react";
import { Button } from "@/ui";
import { useEditor } from "./session";
import { useNewTarget } from "./steps/useNewTarget";

/** What comes next for a draft. An analysis becomes a flow by gaining a target. */
export function PublishButton() {
  const { flow, isReadable } = useEditor();
  const addTarget = useNewTarget();
  if (flow.targets.length > 0) return null;
  return (
    <Button variant="primary" icon={Plus} disabled={!isReadable} onClick={addTarget}>
      Make it a flow
    </Button>
  );
}
