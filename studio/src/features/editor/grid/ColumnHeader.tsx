import clsx from "clsx";
import { ChevronDown, ChevronsLeft, ChevronsRight } from "lucide-react";
import { memo, type PointerEvent, useEffect, useRef } from "react";
import type { Schemas } from "@/api/client";
import type { Picks } from "../pointing/usePicks";
import { CellText } from "./CellText";
import { Bars, ValidityBar } from "./ColumnFigures";
import styles from "./Grid.module.css";

/** What makes a header more than something to look at. */
export interface HeaderTools {
  picks: Picks;
  renaming: string | null;
  startRenaming: (column: string) => void;
  /** Ends the renaming. Empty text leaves the name as it is. */
  rename: (column: Schemas["GridColumn"], to: string) => void;
  openMenu: (column: string, at: { x: number; y: number }) => void;
}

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
  /** Whether its fields stand beside it. It is undefined where they cannot. */
  opened?: boolean;
  tools?: HeaderTools;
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
  opened,
  tools,
  onResize,
}: Props) {
  const ownName = column.name.slice(column.holder.length);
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
      onContextMenu={(event) => {
        if (!tools || tools.renaming !== null) return;
        event.preventDefault();
        tools.openMenu(column.name, { x: event.clientX, y: event.clientY });
      }}
    >
      {tools?.renaming === column.name ? (
        <NameInput name={ownName} onDone={(to) => tools.rename(column, to)} />
      ) : (
        <div
          className={clsx(styles.name, "truncate")}
          title={column.name}
          onDoubleClick={() => tools?.startRenaming(column.name)}
        >
          {column.holder && <span className={styles.holder}>{column.holder}</span>}
          <CellText text={ownName} />
        </div>
      )}
      {tools?.renaming === null && (
        <button
          className={styles.opener}
          tabIndex={-1}
          aria-label="Header menu"
          aria-haspopup="menu"
          onClick={({ currentTarget }) => {
            const { left: x, bottom: y } = currentTarget.getBoundingClientRect();
            tools.openMenu(column.name, { x, y });
          }}
        >
          <ChevronDown />
        </button>
      )}
      <div className={clsx(styles.kind, "truncate")}>
        {type}
        {meaning && <span> · {meaning}</span>}
      </div>
      {opened !== undefined && (
        <button
          className={styles.fields}
          tabIndex={-1}
          data-toggles
          aria-expanded={opened}
          aria-label={`Fields of ${column.name}`}
        >
          {opened ? <ChevronsLeft /> : <ChevronsRight />}
          {opened ? "Hide fields" : "Show fields"}
        </button>
      )}
      {summary && opened === undefined && <Bars summary={summary} height={26} picks={tools?.picks} />}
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

/** Enter and leaving the field take the name, and Escape does not. */
function NameInput({ name, onDone }: { name: string; onDone: (name: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // After the menu that may have opened it has let go of the focus.
    const timer = setTimeout(() => {
      input.current?.focus();
      input.current?.select();
    });
    return () => clearTimeout(timer);
  }, []);
  return (
    <input
      ref={input}
      className={styles.rename}
      aria-label={`New name of ${name}`}
      defaultValue={name}
      spellCheck={false}
      onClick={(event) => event.stopPropagation()}
      onBlur={({ target }) => onDone(target.value === name ? name : target.value.trim())}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Escape") event.currentTarget.value = name;
        if (event.key === "Enter" || event.key === "Escape")
          event.currentTarget.closest<HTMLElement>("[role=grid]")?.focus();
      }}
    />
  );
}
