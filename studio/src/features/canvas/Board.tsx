import "@xyflow/react/dist/base.css";
import {
  Background,
  type FinalConnectionState,
  MarkerType,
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
import { type Block, blockBefore, DATASET_HEIGHT, type Graph, SIZE } from "./graph";
import { LinkEdge, type LinkEdgeType } from "./LinkEdge";
import { type Offer, useCanvas } from "./useCanvas";

const NODE_TYPES = { block: BlockNode };
const EDGE_TYPES = { link: LinkEdge };
const MARGIN = 44;
const SMALLEST_LEGIBLE = 0.7;

type Pointing = Pick<MouseEvent, "clientX" | "clientY"> | TouchEvent;

function pointOf(event: Pointing): XYPosition {
  const point = "changedTouches" in event ? event.changedTouches[0] : event;
  return { x: point?.clientX ?? 0, y: point?.clientY ?? 0 };
}

/** The blocks and their links, and all that a pointer does with them. */
export function Board({ dragged }: { dragged: Offer | null }) {
  const { graph, add, connect, move, select, refusal, dismiss } = useCanvas();
  const { screenToFlowPosition } = useReactFlow();
  const frame = useFit(graph);
  const [held, setHeld] = useState<{ id: string; position: XYPosition } | null>(null);
  const [slot, setSlot] = useState<Block>();

  const nodes = useMemo(
    () =>
      graph.blocks.map((block): BlockNodeType => {
        const size = block.part === "dataset" ? { ...SIZE, height: DATASET_HEIGHT } : SIZE;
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
  const edges = useMemo(
    () =>
      graph.links.map((link): LinkEdgeType => ({
        id: `${link.from.id}>${link.to.id}`,
        type: "link",
        source: link.from.id,
        target: link.to.id,
        targetHandle: link.from.part === "dataset" ? "dataset" : "rows",
        markerEnd: { type: MarkerType.ArrowClosed, color: "var(--muted)" },
        domAttributes: { "aria-hidden": true },
        data: { link },
      })),
    [graph],
  );

  const blockOf = (id: string | null | undefined) => graph.blocks.find((block) => block.id === id);
  const blockAt = ({ x, y }: XYPosition) =>
    blockOf(document.elementFromPoint(x, y)?.closest("[data-block]")?.getAttribute("data-block"));
  const slotUnder = (event: Pointing) => blockBefore(graph, screenToFlowPosition(pointOf(event)));

  // A link may end anywhere on a block, also on one that takes none, which then says why.
  function endLink(event: MouseEvent | TouchEvent, { fromNode, fromHandle, toNode }: FinalConnectionState) {
    const start = blockOf(fromNode?.id);
    const end = blockAt(pointOf(event)) ?? blockOf(toNode?.id);
    if (!start || !end || start === end) return;
    if (fromHandle?.type === "source") connect(start, end);
    else connect(end, start);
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
          const after = slotUnder(event)?.index ?? block.index;
          setHeld(null);
          setSlot(undefined);
          move(block, after < block.index ? after + 1 : after);
        }}
        onConnectEnd={endLink}
      >
        <Background gap={20} color="var(--border-strong)" />
        {slot && (
          <ViewportPortal>
            <div
              className={styles.slot}
              style={{ left: slot.position.x + SIZE.width, top: slot.position.y, height: SIZE.height }}
            />
          </ViewportPortal>
        )}
      </ReactFlow>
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
  const height = Math.max(...blocks.map(({ position }) => position.y)) + SIZE.height;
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
