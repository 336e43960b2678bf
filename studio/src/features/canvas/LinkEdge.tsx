import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath, MarkerType } from "@xyflow/react";
import { formatCount } from "@/ui";
import styles from "./Canvas.module.css";
import type { Link } from "./graph";

type LinkEdgeType = Edge<{ link: Link; rows: number | undefined }, "link">;

export const edgeOf = (link: Link, rows: number | undefined): LinkEdgeType => ({
  id: `${link.from.id}:${link.outlet}>${link.to.id}:${link.aside}`,
  type: "link",
  source: link.from.id,
  sourceHandle: String(Math.max(0, link.from.outlets.indexOf(link.outlet))),
  target: link.to.id,
  targetHandle: link.aside ? "aside" : "rows",
  markerEnd: { type: MarkerType.ArrowClosed, color: "var(--muted)" },
  domAttributes: { "aria-hidden": true },
  data: { link, rows },
});

export const EDGE_TYPES = { link: LinkEdge };

/** An arrow, with the number of rows that go by it. */
function LinkEdge({ data, markerEnd, ...ends }: EdgeProps<LinkEdgeType>) {
  const isDataset = data?.link.from.part === "dataset";
  const [path] = getSmoothStepPath({
    ...ends,
    centerY: data?.link.turn,
    offset: isDataset ? 0 : 20,
    borderRadius: 10,
  });
  // Links that share an outlet may carry different rows, so a target's stand at its own end.
  const atTarget = data?.link.to.part === "targets" && data.link.to.value.when !== undefined;
  return (
    <>
      <BaseEdge
        path={path}
        markerEnd={isDataset ? undefined : markerEnd}
        strokeDasharray={data?.link.aside ? 3 : undefined}
      />
      {data?.rows !== undefined && (
        <text
          className={styles.rows}
          data-link={`${data.link.outlet} ${data.link.to.name}`}
          x={atTarget ? ends.targetX - 6 : ends.sourceX + 3}
          y={(atTarget ? ends.targetY : ends.sourceY) - 7}
          textAnchor={atTarget ? "end" : undefined}
        >
          {formatCount(data.rows)}
        </text>
      )}
    </>
  );
}
