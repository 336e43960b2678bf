import { Badge, formatShare, Table, type TableColumn } from "@/ui";
import { ColumnLink } from "./ColumnLink";
import { Quality, SmallBars } from "./Distribution";
import { type ColumnProfile, columnOf, type FigureName, figureOf, type Report, rowsOf } from "./figures";
import styles from "./Profile.module.css";

const missing = (column: ColumnProfile) => formatShare(column.nulls, rowsOf(column));

function figure(header: string, name: FigureName, width?: string): TableColumn<ColumnProfile> {
  return {
    header,
    width,
    end: true,
    cell: (column) => (
      <span className={styles.figure} title={figureOf(column, name) ?? undefined}>
        {figureOf(column, name)}
      </span>
    ),
  };
}

/** A line for each column. */
export function ProfileTable({ columns, linked = true }: { columns: ColumnProfile[]; linked?: boolean }) {
  return (
    <div className={styles.table}>
      <Table
        label="Profile of each column"
        rows={columns}
        rowKey={({ name }) => name}
        columns={[
          {
            header: "Column",
            width: "13%",
            cell: ({ name }) => (linked ? <ColumnLink name={name} /> : name),
          },
          { header: "Type", width: "9%", cell: (column) => <Kind column={column} /> },
          {
            header: "Distribution",
            width: "11%",
            cell: (column) => (
              <div className={styles.shape}>
                <SmallBars column={column} />
                <Quality column={column} />
              </div>
            ),
          },
          { header: "Missing", end: true, width: "6.5%", cell: missing },
          figure("Distinct", "distinct", "7.5%"),
          figure("Minimum", "min"),
          figure("Median", "median"),
          figure("Maximum", "max"),
          figure("Mean", "mean"),
          figure("Deviation", "stddev"),
        ]}
      />
    </div>
  );
}

function Kind({ column }: { column: ColumnProfile }) {
  const says = column.meaning && !["text", "decimal", column.type].includes(column.meaning);
  return (
    <span className={styles.kind}>
      {column.type} {says && <Badge>{figureOf(column, "meaning")}</Badge>}
    </span>
  );
}

/** Each column of either side, with what differs marked. */
export function ComparisonTable({
  names,
  before,
  after,
}: {
  names: string[];
  before: Report;
  after: Report;
}) {
  const changing = (header: string, read: (column: ColumnProfile) => string | null, end = true) => ({
    header,
    end,
    cell: (name: string) => {
      const [old, now] = [columnOf(before, name), columnOf(after, name)].map((each) => each && read(each));
      return <Change before={old} after={now} />;
    },
  });
  const bars = (header: string, report: Report, absent: string) => ({
    header,
    cell: (name: string) => {
      const column = columnOf(report, name);
      return column ? <SmallBars column={column} /> : <Badge tone="changed">{absent}</Badge>;
    },
  });
  return (
    <Table
      label="Each column before and after"
      rows={names}
      rowKey={(name) => name}
      columns={[
        { header: "Column", cell: (name) => <ColumnLink name={name} /> },
        changing("Type", ({ type }) => type, false),
        bars("Before", before, "New"),
        bars("After", after, "Gone"),
        changing("Missing", missing),
        changing("Valid", (column) => figureOf(column, "valid_proportion")),
        changing("Distinct", (column) => figureOf(column, "distinct")),
        changing("Mean", (column) => figureOf(column, "mean")),
      ]}
    />
  );
}

/** One figure if it stayed or only one side has the column, else both. */
export function Change({ before, after }: { before?: string | null; after?: string | null }) {
  if (before === after || before === undefined || after === undefined) return after ?? before;
  return (
    <span className={styles.change}>
      <span className="muted">{before ?? "none"} →</span> <mark>{after ?? "none"}</mark>
    </span>
  );
}
