import { formatCount, formatShare } from "@/ui";
import { Bars, ValidityBar } from "../editor/grid/ColumnFigures";
import { type ColumnProfile, formatValue } from "./figures";
import styles from "./Profile.module.css";

/** In the shape of the editor's headers, so that both look alike. */
function summaryOf(column: ColumnProfile) {
  const ordered = column.histogram.length > 1;
  const valid = Math.round(column.values * (column.valid_proportion ?? 1));
  return {
    name: column.name,
    type: column.type,
    meaning: column.meaning ?? "text",
    valid,
    invalid: column.values - valid,
    missing: column.nulls,
    distinct: column.distinct,
    ordered,
    bars: ordered
      ? column.histogram.map(({ from, to, count }) => ({ label: `${from} to ${to}`, count }))
      : column.top.map(({ value, count }) => ({ label: formatValue(value), count })),
    unfit: [],
  };
}

export const Quality = ({ column }: { column: ColumnProfile }) => (
  <div>
    <ValidityBar summary={summaryOf(column)} />
  </div>
);

export const SmallBars = ({ column }: { column: ColumnProfile }) => (
  <div className={styles.smallBars}>
    <Bars summary={summaryOf(column)} height={26} />
  </div>
);

/** Bars between round bounds, with a few of those below them. */
export function Histogram({ column, height = 150 }: { column: ColumnProfile; height?: number }) {
  const bins = column.histogram;
  const most = Math.max(...bins.map(({ count }) => count));
  const longest = Math.max(...bins.map(({ from }) => String(from).length));
  const every = Math.ceil(bins.length / (longest > 12 ? 2 : longest > 5 ? 3 : 6));
  // A label needs room. Cut off at the edge, 2400 would read as 24.
  const lastLabel = bins.length - Math.min(every, bins.length / 3);
  return (
    <div
      className={styles.histogram}
      role="img"
      aria-label={`Histogram of ${column.name}, from ${column.min} to ${column.max}`}
    >
      <span className={styles.peak}>{formatCount(most)}</span>
      <div style={{ height }}>
        {bins.map(({ from, to, count }, index) => (
          <div key={index} title={`${from} up to ${to}: ${formatCount(count)}`}>
            <i style={{ height: count && `max(1px, ${(100 * count) / most}%)` }} />
            {index % every === 0 && index <= lastLabel && <span>{String(from)}</span>}
          </div>
        ))}
      </div>
    </div>
  );
}

export function ValueCounts({
  label,
  counts,
  total,
}: {
  label: string;
  counts: ColumnProfile["top"];
  total: number;
}) {
  const most = Math.max(...counts.map(({ count }) => count));
  return (
    <ul className={styles.counts} aria-label={label}>
      {counts.map(({ value, count }, index) => (
        <li key={index} style={{ "--share": count / most } as object}>
          <span className="grow truncate" title={formatValue(value)}>
            {formatValue(value)}
          </span>
          <span>{formatCount(count)}</span>
          <span>{formatShare(count, total)}</span>
        </li>
      ))}
    </ul>
  );
}
