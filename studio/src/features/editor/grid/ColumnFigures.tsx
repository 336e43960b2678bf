import type { Schemas } from "@/api/client";
import { formatCount, formatShare, plural } from "@/ui";
import styles from "./Grid.module.css";

type Summary = Schemas["ColumnSummary"];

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

/** A histogram, or the commonest values. Where nearly all values differ, bars would say nothing. */
export function Bars({ summary, height }: { summary: Summary; height: number }) {
  const most = Math.max(...summary.bars.map(({ count }) => count));
  const values = summary.valid + summary.invalid;
  if (!summary.ordered && most <= Math.max(1, values / 200)) {
    return (
      <div className={styles.distinct} style={{ height }}>
        {summary.distinct === 0
          ? "no values"
          : plural(summary.distinct, summary.distinct === values ? "unique value" : "distinct value")}
      </div>
    );
  }
  return (
    <div className={styles.bars} style={{ height, gap: summary.ordered ? 1 : 2 }} aria-hidden>
      {summary.bars.map(({ label, count }, index) => (
        <span
          key={index}
          title={`${label}: ${formatCount(count)}`}
          style={{ "--share": count && Math.max(0.05, count / most) } as object}
        />
      ))}
    </div>
  );
}
