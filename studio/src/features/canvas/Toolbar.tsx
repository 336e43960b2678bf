import { useReactFlow } from "@xyflow/react";
import {
  ArrowLeft,
  ArrowRight,
  Eye,
  EyeOff,
  FlaskConical,
  GitBranch,
  Maximize,
  Pencil,
  Spline,
  Trash2,
  Unlink,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { Button, IconButton, Menu, MenuItem, Segments, sentence } from "@/ui";
import styles from "./Canvas.module.css";
import { type Block, labelOf, routeOf } from "./graph";
import { useCanvas } from "./useCanvas";

const COUNTS = [
  { value: "sample", label: "Sample" },
  { value: "live", label: "Live" },
];

export function Toolbar({ testing, onTest }: { testing: boolean; onTest: () => void }) {
  const { selected, live } = useCanvas();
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
      {live && (
        <Segments
          label="Rows to count"
          value={live.isShown ? "live" : "sample"}
          options={COUNTS}
          onChange={(next) => live.show(next === "live")}
        />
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
  const { graph, configure, connect, disconnect, branch, neighbourOf, shift, remove, toggle } = useCanvas();
  const { part, value, outlets } = block;
  const others = graph.blocks.filter((each) => each !== block && each.part !== "dataset");
  const inputs = graph.links.filter(({ to, aside }) => to === block && !aside);
  const by = (outlet: string) => (routeOf(block, outlet) ? `${routeOf(block, outlet)}: ` : "");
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
          {outlets.flatMap((outlet) => [
            part !== "dataset" && (
              <MenuItem key={outlet} icon={GitBranch} onSelect={() => branch(block, outlet)}>
                {by(outlet)}A new branch
              </MenuItem>
            ),
            ...others.map((other) => (
              <MenuItem key={`${outlet} ${other.id}`} onSelect={() => connect(block, other, outlet)}>
                {by(outlet)}
                {sentence(labelOf(other))}
              </MenuItem>
            )),
          ])}
        </Menu>
      )}
      {inputs.length > 1 && (
        <Menu
          trigger={
            <Button variant="quiet" icon={Unlink}>
              Disconnect
            </Button>
          }
        >
          {inputs.map((link) => (
            <MenuItem key={link.outlet} onSelect={() => disconnect(link)}>
              {link.outlet}
            </MenuItem>
          ))}
        </Menu>
      )}
      {part === "steps" && (
        <>
          <IconButton
            icon={ArrowLeft}
            label="Move earlier"
            disabled={!neighbourOf(block, -1)}
            onClick={() => shift(block, -1)}
          />
          <IconButton
            icon={ArrowRight}
            label="Move later"
            disabled={!neighbourOf(block, 1)}
            onClick={() => shift(block, 1)}
          />
          <IconButton
            icon={value.disabled === true ? Eye : EyeOff}
            label={value.disabled === true ? "Enable" : "Disable"}
            onClick={() => toggle(block)}
          />
        </>
      )}
      {part !== "dataset" && (part !== "source" || !graph.isLine) && (
        <IconButton icon={Trash2} label="Delete" onClick={() => remove(block)} />
      )}
    </div>
  );
}
