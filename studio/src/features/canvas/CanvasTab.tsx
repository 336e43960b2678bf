import { ReactFlowProvider } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import { pathIn } from "@/shell/project";
import { Empty, LinkButton } from "@/ui";
import { useEditor } from "../editor/session";
import { Board } from "./Board";
import styles from "./Canvas.module.css";
import { Palette } from "./Palette";
import { TestPanel } from "./TestPanel";
import { Toolbar } from "./Toolbar";
import { CanvasContext, type Offer, useCanvasState } from "./useCanvas";

export function CanvasTab() {
  const { project, name, isReadable } = useEditor();
  const canvas = useCanvasState();
  const [testing, setTesting] = useState(false);
  const [dragged, setDragged] = useState<Offer | null>(null);
  if (!isReadable) {
    return (
      <Empty
        icon={CircleAlert}
        title="The flow cannot be read"
        action={<LinkButton to={pathIn(project, "drafts", name, "yaml")}>Mend it in the YAML</LinkButton>}
      />
    );
  }
  return (
    <CanvasContext value={canvas}>
      <ReactFlowProvider>
        <div className={styles.tab}>
          <Palette onDrag={setDragged} />
          <div className={styles.middle}>
            <Toolbar testing={testing} onTest={() => setTesting(!testing)} />
            <Board dragged={dragged} />
            {testing && <TestPanel />}
          </div>
        </div>
      </ReactFlowProvider>
      <p role="status" className="visually-hidden">
        {canvas.announcement}
      </p>
    </CanvasContext>
  );
}
