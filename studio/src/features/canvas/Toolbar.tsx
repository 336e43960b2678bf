import { useReactFlow } from "@xyflow/react";
import {
  ArrowLeft,
  ArrowRight,
  Eye,
  EyeOff,
  FlaskConical,
  Maximize,
  Pencil,
  Spline,
  Trash2,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { Button, IconButton, Menu, MenuItem, sentence } from "@/ui";
import { useEditor } from "../editor/session";
import styles from "./Canvas.module.css";
import { type Block, labelOf } from "./graph";
import { useCanvas } from "./useCanvas";

export function Toolbar({ testing, onTest }: { testing: boolean; onTest: () => void }) {
  const { selected } = useCanvas();
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  const adding = selected?.isNew;
  return (
    <div className={styles.toolbar}>
      {selected && !adding ? (
        <Actions block={selected} />
      ) : (
        <p className="grow truncate muted">
          {adding
            ? "The new block joins the flow once you apply its form."
            : "Drag a block in from the left. Double-click one to configure it."}
        </p>
      )}
      <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoomOut()} />
      <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomIn()} />
      <IconButton icon={Maximize} label="Show the whole flow" onClick={() => fitView({ maxZoom: 1 })} />
      <Button icon={FlaskConical} aria-pressed={testing} className={styles.test} onClick={onTest}>
        Test
      </Button>
    </div>
  );
}

/** All that dragging does, as buttons. */
function Actions({ block }: { block: Block }) {
  const { flow } = useEditor();
  const { graph, configure, connect, move, remove, toggle } = useCanvas();
  const { part, index, value } = block;
  const others = graph.blocks.filter((each) => each !== block && each.part !== "dataset");
  return (
    <div role="group" aria-label="The selected block" className={styles.actions}>
      <strong className="truncate">{sentence(labelOf(block))}</strong>
      <Button variant="quiet" icon={Pencil} onClick={() => configure(block)}>
        Configure
      </Button>
      {part !== "targets" && (
        <Menu
          trigger={
            <Button variant="quiet" icon={Spline}>
              Connect to
            </Button>
          }
        >
          {others.map((other) => (
            <MenuItem key={other.id} onSelect={() => connect(block, other)}>
              {sentence(labelOf(other))}
            </MenuItem>
          ))}
        </Menu>
      )}
      {part === "steps" && (
        <>
          <IconButton
            icon={ArrowLeft}
            label="Move earlier"
            disabled={index === 0}
            onClick={() => move(block, index - 1)}
          />
          <IconButton
            icon={ArrowRight}
            label="Move later"
            disabled={index === flow.steps.length - 1}
            onClick={() => move(block, index + 1)}
          />
          <IconButton
            icon={value.disabled === true ? Eye : EyeOff}
            label={value.disabled === true ? "Enable" : "Disable"}
            onClick={() => toggle(block)}
          />
        </>
      )}
      {(part === "steps" || part === "targets") && (
        <IconButton icon={Trash2} label="Delete" onClick={() => remove(block)} />
      )}
    </div>
  );
}
