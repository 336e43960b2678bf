import type { VirtualItem } from "@tanstack/react-virtual";
import clsx from "clsx";
import { memo } from "react";
import type { Schemas } from "@/api/client";
import { sentence } from "@/ui";
import { CellText } from "./CellText";
import styles from "./Grid.module.css";

/** A column that is in sight. */
export interface Lane extends Pick<VirtualItem, "index" | "start" | "size"> {
  name: string;
  added: boolean;
  numeric: boolean;
  selected: boolean;
  unfit?: Set<string>;
}

interface Props {
  idPrefix: string;
  index: number;
  top: number;
  /** Undefined until it has been loaded. */
  row?: Schemas["GridRow"];
  /** The column that the row's first cell is of. */
  firstColumn: number;
  lanes: Lane[];
  activeColumn?: number;
  marksChanges: boolean;
  showsReason: boolean;
}

export const GridRow = memo(function GridRow({
  idPrefix,
  index,
  top,
  row,
  firstColumn,
  lanes,
  activeColumn,
  marksChanges,
  showsReason,
}: Props) {
  const reason = row?.reason ? sentence(row.reason) : row?.kept === false ? "Filtered out" : undefined;
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      className={clsx(styles.row, row?.kept === false && (row.reason ? styles.rejected : styles.filtered))}
      style={{ top }}
      title={reason}
    >
      <div role="rowheader" aria-colindex={1} className={styles.gutter}>
        <span className={styles.number}>{row?.number ?? "…"}</span>
        {reason && <span className={showsReason ? "truncate" : "visually-hidden"}>{reason}</span>}
      </div>
      {lanes.map((lane) => {
        const place = lane.index - firstColumn;
        const text = row?.cells[place];
        const before = marksChanges ? row?.before[place] : undefined;
        const changed = before !== undefined || (marksChanges && lane.added && row?.kept);
        const items = row?.items[place];
        const invalid = row?.kept
          ? (items ?? [text]).some((each) => each != null && lane.unfit?.has(each))
          : row?.fault === lane.name;
        return (
          <div
            key={lane.index}
            id={`${idPrefix}-${index}-${lane.index}`}
            role="gridcell"
            aria-colindex={lane.index + 2}
            aria-invalid={invalid || undefined}
            data-row={index}
            data-column={lane.index}
            data-changed={changed || undefined}
            data-missing={text === null || undefined}
            className={clsx(
              styles.cell,
              lane.numeric && styles.numeric,
              lane.selected && styles.selected,
              activeColumn === lane.index && styles.active,
            )}
            style={{ left: lane.start, width: lane.size }}
            title={
              before === undefined
                ? text && text.length * 7 > lane.size
                  ? text
                  : undefined
                : `Was ${before === null ? "missing" : `“${before}”`}`
            }
          >
            {items
              ? items.map((item, at) => (
                  <span key={at} data-item={at} className={styles.item}>
                    {item === null ? <span className="muted">missing</span> : <CellText text={item} />}
                  </span>
                ))
              : text != null && <CellText text={text} />}
          </div>
        );
      })}
    </div>
  );
});
