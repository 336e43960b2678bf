import "@xyflow/react/dist/base.css";
import { type Node, type NodeProps, ReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import type { Schemas } from "@/api/client";
import type { Flow } from "../editor/draft/flow";
import { useForms } from "../editor/queries";
import styles from "./Block.module.css";
import { BlockBody, Handles } from "./BlockBody";
import board from "./Canvas.module.css";
import { type Block, graphOf, type Link } from "./graph";
import { SIZE } from "./layout";
import { EDGE_TYPES, edgeOf } from "./LinkEdge";

const NODE_TYPES = { block: FixedBlock };
const MARGIN = 48;
const TALLEST = 480;

/** The rows that a published flow has sent by a link. */
export const liveRows = (edges: Schemas["FlowStatus"]["edges"], { outlet, to }: Link) =>
  edges?.find((edge) => edge.from === outlet && edge.to === to.name)?.rows;

function FixedBlock({ data: { block } }: NodeProps<Node<{ block: Block }, "block">>) {
  return (
    <div className={styles.block} data-part={block.part}>
      <div className={styles.body}>
        <BlockBody block={block} rejected={0} />
      </div>
      <Handles block={block} fixed />
    </div>
  );
}

/** A published flow's branches, with the rows that have gone by each. */
export function FlowMap({ flow, status }: { flow: Flow; status: Schemas["FlowStatus"] }) {
  const forms = useForms().data?.steps;
  const graph = useMemo(() => graphOf(flow, null, forms ?? []), [flow, forms]);
  const nodes = useMemo(
    () =>
      graph.blocks.map((block) => {
        const size = { width: SIZE.width, height: block.height };
        return {
          id: block.id,
          type: "block",
          data: { block },
          position: block.position,
          ...size,
          measured: size,
        };
      }),
    [graph],
  );
  const height = Math.max(...graph.blocks.map((block) => block.position.y + block.height)) + MARGIN;
  return (
    <section
      aria-label="Branches"
      className={board.board}
      style={{ flex: "none", height: Math.min(TALLEST, height) }}
    >
      <ReactFlow
        nodes={nodes}
        edges={graph.links.map((link) => edgeOf(link, liveRows(status.edges, link)))}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        fitView
        fitViewOptions={{ maxZoom: 1 }}
        minZoom={0.3}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
      />
    </section>
  );
}
