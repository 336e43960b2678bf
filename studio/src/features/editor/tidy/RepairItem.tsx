import { ArrowRight } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Badge, Checkbox, formatCount, plural } from "@/ui";
import { CellText } from "../grid/CellText";
import styles from "./Tidy.module.css";

interface Props {
  repair: Schemas["Repair"];
  ticked: boolean;
  /** An earlier repair that it builds on, and that is not ticked. */
  lacking: Schemas["Repair"] | undefined;
  onTick: (ticked: boolean) => void;
}

const shown = (text: string | null) =>
  text === null ? <em className="muted">missing</em> : <CellText text={text} />;

/** One repair with its evidence, and what it makes of its commonest values. */
export function RepairItem({ repair, ticked, lacking, onTick }: Props) {
  const label = (
    <span>
      <strong>{repair.column}</strong>: {repair.title}
    </span>
  );
  return (
    <li className={styles.repair}>
      <div className={styles.claim}>
        <div className="row">
          <Checkbox
            label={label}
            checked={ticked}
            disabled={lacking !== undefined}
            onChange={({ target }) => onTick(target.checked)}
          />
          {repair.cells > 0 && (
            <Badge tone={ticked ? "changed" : "neutral"}>{plural(repair.cells, "cell")}</Badge>
          )}
        </div>
        <p className="muted">{lacking ? `It needs “${lacking.title}” first.` : repair.evidence}</p>
      </div>
      <div className={styles.examples}>
        {repair.examples.map(({ column, before, after, cells }, index) => (
          <div key={index}>
            <span className="truncate" title={before ?? undefined}>
              {column !== repair.column && <small>{column} </small>}
              {shown(before)}
            </span>
            <ArrowRight role="img" aria-hidden={false} aria-label="becomes" />
            <span className="truncate" title={after ?? undefined}>
              {shown(after)}
            </span>
            <small>×{formatCount(cells)}</small>
          </div>
        ))}
      </div>
    </li>
  );
}
