import type { ReactNode } from "react";
import styles from "./Figures.module.css";
import { formatCount } from "./format";
import { useIsStale } from "./stale";

interface Figure {
  label: string;
  value: number;
  /** The colour that it takes unless it is zero. */
  tone?: "valid" | "invalid" | "changed";
  note?: ReactNode;
}

/** A row of counts, to take in at a glance. */
export function Figures({ figures }: { figures: Figure[] }) {
  const isStale = useIsStale();
  return (
    <dl className={styles.figures}>
      {figures.map(({ label, value, tone, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <strong
              className={isStale ? "muted" : undefined}
              style={tone && value > 0 && !isStale ? { color: `var(--${tone})` } : undefined}
            >
              {formatCount(value)}
            </strong>{" "}
            <span className="muted">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
