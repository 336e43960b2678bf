import "@xyflow/react/dist/base.css";
import {
  Background,
  type FinalConnectionState,
  ReactFlow,
  useReactFlow,
  ViewportPortal,
  type XYPosition,
} from "@xyflow/react";
import { X } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import { IconButton, Notice } from "@/ui";
import { BlockNode, type BlockNodeType } from "./BlockNode";
import styles from "./Canvas.module.css";
import { type Block, blockBefore, type Graph } from "./graph";
import { SIZE } from "./layout";
import { EDGE_TYPES, edgeOf } from "./LinkEdge";
import { type Offer, useCanvas } from "./useCanvas";

const NODE_TYPES = { block: BlockNode };
const MARGIN = 44;
const SMALLEST_LEGIBLE = 0.7;

type Pointing = Pick<MouseEvent, "clientX" | "clientY"> | TouchEvent;

function pointOf(event: Pointing): XYPosition {
  const point = "changedTouches" in event ? event.changedTouches[0] : event;
  return { x: point?.clientX ?? 0, y: point?.clientY ?? 0 };
}

/** The blocks and their links, and all that a pointer does with them. */
export function Board({ dragged }: { dragged: Offer | null }) {
  const { graph, add, connect, branch, branching, moveAfter, select, rowsOn, refusal, dismiss } = useCanvas();
  const { screenToFlowPosition } = useReactFlow();
  const frame = useFit(graph);
  const [held, setHeld] = useState<{ id: string; position: XYPosition } | null>(null);
  const [slot, setSlot] = useState<Block>();

  const nodes = useMemo(
    () =>
      graph.blocks.map((block): BlockNodeType => {
        const size = { width: SIZE.width, height: block.height };
        return {
          id: block.id,
          type: "block",
          data: { block },
          position: held?.id === block.id ? held.position : block.position,
          zIndex: Number(held?.id === block.id),
          draggable: block.part === "steps" && !block.isNew,
          ...size,
          measured: size,
        };
      }),
    [graph, held],
  );
  const edges = graph.links.map((link) => edgeOf(link, rowsOn(link)));

  const blockOf = (id: string | null | undefined) => graph.blocks.find((block) => block.id === id);
  const blockAt = ({ x, y }: XYPosition) =>
    blockOf(document.elementFromPoint(x, y)?.closest("[data-block]")?.getAttribute("data-block"));
  const slotUnder = (event: Pointing) => blockBefore(graph, screenToFlowPosition(pointOf(event)));

  // A link may end anywhere on a block, also on one that takes none, which then says why.
  function endLink(
    event: MouseEvent | TouchEvent,
    { fromNode, fromHandle, toNode, toHandle }: FinalConnectionState,
  ) {
    const start = blockOf(fromNode?.id);
    const end = blockAt(pointOf(event)) ?? blockOf(toNode?.id);
    if (!start || start === end) return;
    const outletOf = (block: Block, handle: typeof fromHandle) => block.outlets[Number(handle?.id)];
    if (fromHandle?.type !== "source") return end && connect(end, start, outletOf(end, toHandle));
    if (end) connect(start, end, outletOf(start, fromHandle));
    else branch(start, outletOf(start, fromHandle));
  }

  return (
    <section
      ref={frame}
      aria-label="Canvas"
      className={styles.board}
      onDragOver={(event) => {
        if (!dragged) return;
        event.preventDefault();
        setSlot("end" in dragged ? undefined : slotUnder(event));
      }}
      onDragLeave={() => setSlot(undefined)}
      onDrop={(event) => {
        event.preventDefault();
        setSlot(undefined);
        if (dragged) add(dragged, slotUnder(event), blockAt(pointOf(event)));
      }}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        // Each block is a button with keys of its own.
        disableKeyboardA11y
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        panOnScroll
        minZoom={0.3}
        maxZoom={1.5}
        nodeDragThreshold={4}
        onNodeClick={(_, { id }) => select(id)}
        onPaneClick={() => select(null)}
        onNodeDrag={(event, { id, position }) => {
          setHeld({ id, position });
          setSlot(slotUnder(event));
        }}
        onNodeDragStop={(event, { data: { block } }) => {
          const after = slotUnder(event);
          setHeld(null);
          setSlot(undefined);
          if (after) moveAfter(block, after);
        }}
        onConnectEnd={endLink}
      >
        <Background gap={20} color="var(--border-strong)" />
        {slot && (
          <ViewportPortal>
            <div
              className={styles.slot}
              style={{ left: slot.position.x + SIZE.width, top: slot.position.y, height: slot.height }}
            />
          </ViewportPortal>
        )}
      </ReactFlow>
      {branching && !refusal && (
        <div className={styles.refusal}>
          <Notice tone="changed" action={<IconButton icon={X} label="Do not branch" onClick={dismiss} />}>
            A new branch from {branching}. Choose its first step, or a target, in the palette.
          </Notice>
        </div>
      )}
      {refusal && (
        <div className={styles.refusal}>
          <Notice tone="invalid" action={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}>
            {refusal}
          </Notice>
        </div>
      )}
    </section>
  );
}

/** Keeps the flow's width in sight as it or its frame grows. A long one is read from the top. */
function useFit({ blocks }: Graph) {
  const frame = useRef<HTMLElement>(null);
  const { setViewport } = useReactFlow();
  const width = Math.max(...blocks.map(({ position }) => position.x)) + SIZE.width;
  const height = Math.max(...blocks.map((block) => block.position.y + block.height));
  const fit = useEffectEvent(({ clientWidth, clientHeight }: Element) => {
    const down = Math.max(SMALLEST_LEGIBLE, (clientHeight - MARGIN) / height);
    const zoom = Math.min(1, (clientWidth - 2 * MARGIN) / width, down);
    const y = Math.max(MARGIN / 2, (clientHeight - height * zoom) / 3);
    void setViewport({ x: Math.round((clientWidth - width * zoom) / 2), y: Math.round(y), zoom });
  });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && fit(entry.target));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [width, height]);
  return frame;
}
