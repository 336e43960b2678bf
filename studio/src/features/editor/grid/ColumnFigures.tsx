import { type PointerEvent, useState } from "react";
import type { Schemas } from "@/api/client";
import { formatCount, formatShare, plural } from "@/ui";
import type { Picks } from "../pointing/usePicks";
import styles from "./Grid.module.css";

type Bar = Schemas["ColumnBar"];
type Summary = Omit<Schemas["ColumnSummary"], "bars"> & {
  bars: (Pick<Bar, "label" | "count"> & Partial<Bar>)[];
};

export const VALIDITIES = ["valid", "invalid", "missing"] as const;

export const rowsOf = (summary: Summary) => summary.valid + summary.invalid + summary.missing;

export function ValidityBar({ summary }: { summary: Summary }) {
  const words = VALIDITIES.map(
    (kind) => `${formatCount(summary[kind])} ${kind} (${formatShare(summary[kind], rowsOf(summary))})`,
  ).join(", ");
  return (
    <div className={styles.validity} role="img" aria-label={words} title={words}>
      {VALIDITIES.filter((kind) => summary[kind] > 0).map((kind) => (
        <span key={kind} style={{ flexGrow: summary[kind], background: `var(--${kind}-bar)` }} />
      ))}
    </div>
  );
}

const LEAST_DRAG = 4;

interface BarsProps {
  summary: Summary;
  height: number;
  /** With these, dragging across a histogram picks the rows of a range. */
  picks?: Picks;
  picksAtAClick?: boolean;
}

/** A histogram, or the commonest values. Where nearly all values differ, bars would say nothing. */
export function Bars({ summary, height, picks, picksAtAClick }: BarsProps) {
  const { name, bars, ordered } = summary;
  const [drag, setDrag] = useState<{ x: number; first: number; last: number } | null>(null);
  const most = Math.max(...bars.map(({ count }) => count));
  const values = summary.valid + summary.invalid;
  if (!ordered && most <= Math.max(1, values / 200)) {
    return (
      <div className={styles.distinct} style={{ height }}>
        {summary.distinct === 0
          ? "no values"
          : plural(summary.distinct, summary.distinct === values ? "unique value" : "distinct value")}
      </div>
    );
  }
  const range = picks?.rangeOf(name);
  const [low, high] = drag
    ? [Math.min(drag.first, drag.last), Math.max(drag.first, drag.last)]
    : range
      ? [bars.findIndex(({ from }) => from === range.from), bars.findIndex(({ to }) => to === range.to)]
      : [-1, -1];
  const barAt = ({ currentTarget, clientX }: PointerEvent) =>
    Math.max(
      0,
      [...currentTarget.children].findLastIndex((bar) => bar.getBoundingClientRect().left <= clientX),
    );
  const dragging = picks &&
    ordered && {
      "data-picks": true,
      onPointerDown(event: PointerEvent) {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ x: event.clientX, first: barAt(event), last: barAt(event) });
      },
      onPointerMove: (event: PointerEvent) => drag && setDrag({ ...drag, last: barAt(event) }),
      onPointerCancel: () => setDrag(null),
      onPointerUp({ clientX }: PointerEvent) {
        const [from, to] = [bars[low]?.from, bars[high]?.to];
        setDrag(null);
        if (drag && from && to && (picksAtAClick || Math.abs(clientX - drag.x) >= LEAST_DRAG))
          picks.pickRange(name, from, to);
      },
    };
  return (
    <div className={styles.bars} style={{ height, gap: ordered ? 1 : 2 }} aria-hidden {...dragging}>
      {bars.map(({ label, count }, index) => (
        <span
          key={index}
          title={`${label}: ${formatCount(count)}`}
          data-picked={(low >= 0 && index >= low && index <= high) || undefined}
          style={{ "--share": count && Math.max(0.05, count / most) } as object}
        />
      ))}
    </div>
  );
}
