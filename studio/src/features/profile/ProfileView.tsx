import { Inbox } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { Empty, formatCount, formatShare, Input, Notice, plural } from "@/ui";
import { type Checking, Checks } from "./Checks";
import { ColumnView } from "./ColumnView";
import type { Report } from "./figures";
import styles from "./Profile.module.css";
import { Change, ComparisonTable, ProfileTable } from "./ProfileTable";

const MOST_SHOWN = 100;

const missingShare = ({ rows, columns }: Report) =>
  formatShare(
    columns.reduce((sum, { nulls }) => sum + nulls, 0),
    rows * columns.length,
  );

interface Props {
  report: Report;
  /** With this, the two are compared. */
  before?: Report;
  checking: Checking;
  /** What to do if there are no rows. */
  advice: string;
}

/** A profile as a table of its columns, or the one column that the address names. */
export function ProfileView({ report, before, checking, advice }: Props) {
  const asked = useSearchParams()[0].get("column");
  const [filter, setFilter] = useState("");
  const names = [...new Set([...report.columns, ...(before?.columns ?? [])].map(({ name }) => name))];
  const found = names.filter((name) => name.toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = found.slice(0, MOST_SHOWN);
  const checksOf = (columns: string[]) => (
    <Checks {...checking} checks={checking.checks.filter(({ column }) => columns.includes(column))} />
  );
  const fact = (read: (report: Report) => string) => (
    <Change before={before && read(before)} after={read(report)} />
  );
  const focus = asked !== null && names.includes(asked) ? asked : null;
  return (
    <>
      <div className={styles.facts}>
        <span role="status" aria-live="off" aria-label="Rows profiled">
          {fact(({ rows }) => plural(rows, "row"))}
        </span>
        <span>{fact(({ columns }) => plural(columns.length, "column"))}</span>
        <span>{fact(missingShare)} missing</span>
        <span className="grow truncate muted">
          {report.candidate_keys.length > 0 && `Could be a key: ${report.candidate_keys.join(", ")}`}
        </span>
        {focus === null && (
          <Input
            type="search"
            aria-label="Find a column"
            placeholder="Find a column"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
          />
        )}
      </div>
      {report.rows === 0 && !before?.rows ? (
        <Empty icon={Inbox} title="There are no rows to profile">
          {advice}
        </Empty>
      ) : focus !== null ? (
        <ColumnView name={focus} names={names} report={report} before={before}>
          {checksOf([focus])}
        </ColumnView>
      ) : (
        <>
          {before ? (
            <ComparisonTable names={shown} before={before} after={report} />
          ) : (
            <ProfileTable columns={report.columns.filter(({ name }) => shown.includes(name))} />
          )}
          {found.length === 0 && <Notice>No column has that in its name. Try a shorter part of it.</Notice>}
          {found.length > shown.length && (
            <Notice>
              These are the first {MOST_SHOWN} of {formatCount(found.length)} columns. Find the others by
              name.
            </Notice>
          )}
          {report.columns.some(({ approximate }) => approximate.length > 0) && (
            <p className="muted">
              ~ marks an estimate, for a column with too many different values to count.
            </p>
          )}
          {checksOf(shown)}
        </>
      )}
    </>
  );
}
