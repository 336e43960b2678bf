import { BaseEdge, type Edge, type EdgeProps, getSmoothStepPath } from "@xyflow/react";
import { formatCount } from "@/ui";
import styles from "./Canvas.module.css";
import type { Link } from "./graph";
import { useCanvas } from "./useCanvas";

export type LinkEdgeType = Edge<{ link: Link }, "link">;

/** An arrow, with the number of the sample's rows that leave by it. */
export function LinkEdge({ data, markerEnd, ...ends }: EdgeProps<LinkEdgeType>) {
  const { countsOf } = useCanvas();
  const aside = data?.link.from.part === "dataset";
  const rows = data && countsOf(data.link.from)?.rows;
  const [path] = getSmoothStepPath({
    ...ends,
    centerY: data?.link.turn,
    offset: aside ? 0 : 20,
    borderRadius: 10,
  });
  return (
    <>
      <BaseEdge
        path={path}
        markerEnd={aside ? undefined : markerEnd}
        strokeDasharray={aside ? 3 : undefined}
      />
      {rows !== undefined && (
        <text className={styles.rows} x={ends.sourceX + 3} y={ends.sourceY - 7}>
          {formatCount(rows)}
        </text>
      )}
    </>
  );
}
