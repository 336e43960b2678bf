import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type KeyboardEvent,
  type MouseEvent,
  useCallback,
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { ErrorState, Loading } from "@/ui";
import { useSheet, useSummaries, type View } from "../queries";
import type { Selection, Showing } from "../session";
import { ColumnHeader, type HeaderTools } from "./ColumnHeader";
import styles from "./Grid.module.css";
import { GridRow, type Lane } from "./GridRow";
import { type Spot, spotAfter } from "./movement";
import { selectedPart } from "./selectedPart";
import { useWidths } from "./useWidths";

const ROW_HEIGHT = 25;
const HEADER_HEIGHT = 84;
const GUTTER = 56;
const GUTTER_WITH_REASONS = 360;
// The window of cells that is asked for reaches past the screen, and moves in strides.
const ROW_STRIDE = 40;
const COLUMN_STRIDE = 8;
const NUMBERS = ["integer", "decimal", "double"];

interface Props {
  view: View;
  showing: Showing;
  selection?: Selection | null;
  tools?: HeaderTools;
  onSelect?: (selection: Selection) => void;
  /** Shows or hides the fields of an object or a list. */
  onToggle?: (column: string) => void;
}

/** A sample's cells. Only those in sight are on the page, and only those near them are loaded. */
export function DataGrid({ view, showing, selection, tools, onSelect, onToggle }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [area, setArea] = useState({ row: 0, rows: 3 * ROW_STRIDE, column: 0, columns: 3 * COLUMN_STRIDE });
  const [active, setActive] = useState<Spot>({ row: -1, column: 0 });
  const query = useSheet(view, { ...showing, ...area });
  const sheet = query.data;
  const columns = useMemo(() => sheet?.grid.columns ?? [], [sheet]);
  const rowCount = sheet?.grid.rows ?? 0;
  const loaded = sheet?.window ?? { ...showing, ...area };
  const marksChanges = loaded.show === "all" || loaded.show === "affected";
  const gutter = loaded.show === "rejected" ? GUTTER_WITH_REASONS : GUTTER;

  const { fit, widthOf, resize } = useWidths();
  if (sheet) fit(sheet.grid, loaded.column);
  const getScrollElement = () => scroller.current;
  const down = useVirtualizer({
    getScrollElement,
    count: rowCount,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: 4,
  });
  const across = useVirtualizer({
    getScrollElement,
    horizontal: true,
    count: columns.length,
    estimateSize: (index) => widthOf(columns[index]?.name ?? ""),
    // A new function here has the widths worked out again.
    getItemKey: useCallback(
      (index: number) => `${index}:${widthOf(columns[index]?.name ?? "")}`,
      [columns, widthOf],
    ),
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 1,
  });
  const rowsInSight = down.getVirtualItems();
  const columnsInSight = across.getVirtualItems();

  const [row, rows] = reach(rowsInSight, ROW_STRIDE);
  const [column, width] = reach(columnsInSight, COLUMN_STRIDE);
  if (row !== area.row || rows !== area.rows || column !== area.column || width !== area.columns) {
    setArea({ row, rows, column, columns: width });
  }

  // Asked for after the cells, which are what the user waits for.
  const names = columns.slice(loaded.column, loaded.column + loaded.columns).map(({ name }) => name);
  const summarized = useSummaries(sheet?.view ?? view, names).data;
  const summaries = useMemo(
    () => new Map(summarized?.map((each) => [each.name, { summary: each, unfit: new Set(each.unfit) }])),
    [summarized],
  );
  const lanes = useMemo(
    () =>
      columnsInSight.map(({ index, start, size }): Lane => {
        const { name = "", type = "", added = false } = columns[index] ?? {};
        const known = summaries.get(name);
        const numeric = NUMBERS.includes(type === "any" ? (known?.summary.type ?? "") : type);
        return {
          index,
          start,
          size,
          name,
          added,
          numeric,
          unfit: known?.unfit,
          selected: selection?.columns.includes(name) ?? false,
        };
      }),
    [columnsInSight, columns, summaries, selection],
  );

  // What a previewed step does may lie off the screen.
  const touched = marksChanges ? columns.findIndex((each) => each.added || each.changed > 0) : -1;
  useEffect(() => {
    if (touched >= 0) across.scrollToIndex(touched);
  }, [touched, across]);

  // A panel that opens takes room from the grid, and a column that was searched for may be far away.
  const chosen = selection?.columns.at(-1);
  const chosenAt = columns.findIndex(({ name }) => name === chosen);
  const room = across.scrollRect?.width;
  const reveal = useEffectEvent(() => {
    if (chosenAt < 0 || touched >= 0) return;
    across.scrollToIndex(chosenAt);
    if (active.column !== chosenAt) setActive({ row: -1, column: chosenAt });
  });
  useEffect(() => reveal(), [selection?.columns, chosenAt, room]);

  const elementAt = (spot: Spot) => document.getElementById(`${id}-${spot.row}-${spot.column}`);
  const textAt = (spot: Spot) =>
    sheet?.grid.window[spot.row - loaded.row]?.cells[spot.column - loaded.column];

  function choose(spot: Spot, adds: boolean, item = 0) {
    const name = columns[spot.column]?.name;
    const items = sheet?.grid.window[spot.row - loaded.row]?.items[spot.column - loaded.column];
    const text = items ? items[item] : textAt(spot);
    setActive(spot);
    if (name === undefined) return;
    const others = adds && selection ? selection.columns : [];
    const part = text && !items ? selectedPart(elementAt(spot)) : undefined;
    if (text !== undefined && spot.row >= 0) onSelect?.({ columns: [name], cell: { text, part } });
    else
      onSelect?.({
        columns: others.includes(name) ? others.filter((each) => each !== name) : [...others, name],
      });
  }

  function spotOf({ target }: MouseEvent): Spot | undefined {
    const cell = (target as HTMLElement).closest<HTMLElement>("[data-column]")?.dataset;
    return cell && { row: Number(cell.row), column: Number(cell.column) };
  }

  function click(event: MouseEvent) {
    // A drag over a cell's text may end outside the cell.
    const spot = spotOf(event) ?? (selectedPart(elementAt(active)) && active);
    const inner = (event.target as HTMLElement).closest<HTMLElement>("[data-item], [data-toggles]")?.dataset;
    if (spot && inner?.toggles) onToggle?.(columns[spot.column]?.name ?? "");
    else if (spot) choose(spot, event.shiftKey || event.ctrlKey || event.metaKey, Number(inner?.item ?? 0));
  }

  function press(event: KeyboardEvent) {
    const far = event.ctrlKey || event.metaKey;
    const next = spotAfter(event.key, far, active, rowCount, columns.length);
    const name = columns[active.column]?.name;
    if (tools && name !== undefined && event.key === "F2") {
      tools.startRenaming(name);
    } else if (tools && name !== undefined && event.altKey && event.key === "ArrowDown") {
      const { left: x = 0, bottom: y = 0 } = elementAt({ ...active, row: -1 })?.getBoundingClientRect() ?? {};
      tools.openMenu(name, { x, y });
    } else if (
      name !== undefined &&
      columns[active.column]?.opens &&
      (event.key === "+" || event.key === "-")
    ) {
      if (showing.opened?.includes(name) !== (event.key === "+")) onToggle?.(name);
    } else if (next) {
      setActive(next);
      across.scrollToIndex(next.column);
      if (next.row !== active.row) down.scrollToIndex(Math.max(0, next.row));
    } else if (event.key === "Enter" || event.key === " ") {
      choose(active, event.shiftKey);
    } else if (far && event.key === "c" && !selectedPart(elementAt(active))) {
      void navigator.clipboard.writeText(
        (active.row < 0 ? columns[active.column]?.name : textAt(active)) ?? "",
      );
    } else {
      return;
    }
    event.preventDefault();
  }

  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  if (!sheet) return <Loading>Reading a sample…</Loading>;
  const activeInSight =
    lanes.some(({ index }) => index === active.column) &&
    (active.row < 0 || rowsInSight.some(({ index }) => index === active.row));
  return (
    <div
      ref={scroller}
      role="grid"
      aria-label="Sample"
      aria-rowcount={rowCount + 1}
      aria-colcount={columns.length + 1}
      aria-multiselectable
      aria-busy={query.isPlaceholderData}
      aria-activedescendant={activeInSight ? `${id}-${active.row}-${active.column}` : undefined}
      tabIndex={0}
      className={styles.grid}
      style={{ "--gutter": `${gutter}px`, "--row": `${ROW_HEIGHT}px` } as object}
      onPointerDown={(event) => setActive(spotOf(event) ?? active)}
      onClick={click}
      onKeyDown={press}
    >
      <div
        role="rowgroup"
        className={styles.canvas}
        style={{ width: across.getTotalSize(), height: Math.max(HEADER_HEIGHT, down.getTotalSize()) }}
      >
        <div role="row" aria-rowindex={1} className={styles.headers} style={{ height: HEADER_HEIGHT }}>
          <div role="columnheader" aria-colindex={1} className={styles.corner}>
            <span className={gutter === GUTTER ? "visually-hidden" : undefined}>
              {gutter === GUTTER ? "Row" : "Why it was rejected"}
            </span>
          </div>
          {lanes.map(({ index, start, size, name, selected }) => {
            const each = columns[index];
            return (
              each && (
                <ColumnHeader
                  key={name}
                  id={`${id}--1-${index}`}
                  index={index}
                  column={each}
                  // The figures are of the rows that were kept.
                  summary={loaded.show === "rejected" ? undefined : summaries.get(name)?.summary}
                  left={start}
                  width={size}
                  selected={selected}
                  active={active.row < 0 && active.column === index}
                  marked={marksChanges && (each.added || each.changed > 0)}
                  opened={onToggle && each.opens ? showing.opened?.includes(name) : undefined}
                  tools={tools}
                  onResize={resize}
                />
              )
            );
          })}
        </div>
        {rowsInSight.map(({ index, start }) => (
          <GridRow
            key={index}
            idPrefix={id}
            index={index}
            top={start}
            row={sheet.grid.window[index - loaded.row]}
            firstColumn={loaded.column}
            lanes={lanes}
            activeColumn={active.row === index ? active.column : undefined}
            marksChanges={marksChanges}
            showsReason={gutter > GUTTER}
          />
        ))}
      </div>
    </div>
  );
}

/** The first and the count of the items to load, for those in sight. */
function reach(inSight: { index: number }[], stride: number): [number, number] {
  const first = Math.max(0, Math.round((inSight[0]?.index ?? 0) / stride) - 1);
  return [first * stride, Math.max(3, Math.ceil(inSight.length / stride + 1.5)) * stride];
}
