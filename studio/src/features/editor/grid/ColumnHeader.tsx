import clsx from "clsx";
import { memo, type PointerEvent } from "react";
import type { Schemas } from "@/api/client";
import { CellText } from "./CellText";
import { Bars, ValidityBar } from "./ColumnFigures";
import styles from "./Grid.module.css";

interface Props {
  id: string;
  index: number;
  column: Schemas["GridColumn"];
  summary?: Schemas["ColumnSummary"];
  left: number;
  width: number;
  selected: boolean;
  active: boolean;
  marked: boolean;
  onResize: (name: string, width: number) => void;
}

export const ColumnHeader = memo(function ColumnHeader({
  id,
  index,
  column,
  summary,
  left,
  width,
  selected,
  active,
  marked,
  onResize,
}: Props) {
  const type = column.type === "any" ? (summary?.type ?? "any") : column.type;
  const meaning =
    summary && summary.meaning !== type && summary.meaning !== "text"
      ? summary.meaning.replaceAll("_", " ")
      : null;

  function drag(event: PointerEvent<HTMLElement>) {
    const grip = event.currentTarget;
    if (grip.hasPointerCapture(event.pointerId))
      onResize(column.name, width + event.clientX - grip.getBoundingClientRect().right + 3);
  }

  return (
    <div
      id={id}
      role="columnheader"
      aria-colindex={index + 2}
      aria-selected={selected}
      data-row={-1}
      data-column={index}
      className={clsx(styles.header, active && styles.active, marked && styles.touched)}
      style={{ left, width }}
    >
      <div className={clsx(styles.name, "truncate")} title={column.name}>
        <CellText text={column.name} />
      </div>
      <div className={clsx(styles.kind, "truncate")}>
        {type}
        {meaning && <span> · {meaning}</span>}
      </div>
      {summary && <Bars summary={summary} height={26} />}
      {summary && <ValidityBar summary={summary} />}
      <div
        className={styles.grip}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onClick={(event) => event.stopPropagation()}
      />
    </div>
  );
});
