import { useQueries } from "@tanstack/react-query";
import { History } from "lucide-react";
import { api, type Schemas } from "@/api/client";
import { Badge, Card, Empty, Field, formatCount, formatShare, Loaded, plural, Select, Table } from "@/ui";
import { formatValue } from "./figures";
import styles from "./Profile.module.css";
import { Change } from "./ProfileTable";
import { useChoice } from "./useChoice";

type Report = Schemas["DriftReport"];

export interface Subject {
  name: string;
  query: { side: string; source?: string; target?: string };
}

const MOST_HOURS = 24;
const HOUR = 3_600_000;
/** From this distance on, a column is marked. */
const NOTABLE = 0.2;
const clock = new Intl.DateTimeFormat("en", { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat("en", { month: "short", day: "numeric" });
const spell = (hour: string) => `${calendar.format(new Date(hour))}, ${clock.format(new Date(hour))}`;
const within = (hour: string) => ({ from: hour, to: new Date(Date.parse(hour) + HOUR - 1000).toISOString() });

/** How each hour, and each version, differs from what came before it. */
export function Drift({ subject }: { subject: Subject }) {
  const hours = api.useQuery(
    "get",
    "/api/flows/{name}/profile/hours",
    { params: { path: { name: subject.name }, query: subject.query } },
    { refetchInterval: 10_000 },
  );
  return <Loaded query={hours}>{(all) => <OverTime subject={subject} all={all} />}</Loaded>;
}

function OverTime({ subject, all }: { subject: Subject; all: Schemas["ProfiledHour"][] }) {
  const rows = new Map<string, number>();
  for (const each of all) rows.set(each.hour, (rows.get(each.hour) ?? 0) + each.rows);
  const ordered = [...rows.keys()].sort();
  const hours = ordered.slice(1).slice(-MOST_HOURS);
  const versions = [...new Set(all.flatMap(({ version }) => version ?? []))].sort((a, b) => a - b);
  const comparisons = [
    ...hours.toReversed().map((hour) => ({
      key: hour,
      label: `${spell(hour)} with all before it`,
      query: within(hour),
    })),
    ...versions
      .slice(1)
      .map((version, index) => ({
        key: `v${version}`,
        label: `Version ${version} with version ${versions[index]}`,
        query: { version, baseline_version: versions[index] },
      }))
      .reverse(),
  ];
  const [key, choose] = useChoice(
    "compare",
    comparisons.map((each) => each.key),
  );
  const asking = (query: object) =>
    api.queryOptions("get", "/api/flows/{name}/profile/drift", {
      params: { path: { name: subject.name }, query: { ...subject.query, ...query } },
    });
  const chosen = comparisons.filter((each) => each.key === key);
  const [detail] = useQueries({
    queries: chosen.map(({ query }) => ({ ...asking(query), refetchInterval: 10_000 })),
  });
  const reports = useQueries({
    queries: hours.map((hour) => ({ ...asking(within(hour)), staleTime: 60_000 })),
  });
  if (!detail) {
    return (
      <Empty icon={History} title="There is nothing to compare yet">
        Drift shows once records have come in two different hours, or from two versions of the flow.
      </Empty>
    );
  }
  const names = [...new Set(reports.flatMap(({ data }) => data?.columns.map(({ name }) => name) ?? []))];
  const most = Math.max(...hours.map((hour) => rows.get(hour) ?? 0));
  return (
    <>
      {hours.length > 0 && (
        <Card title="Drift over time">
          <p className="muted">
            The distance of each hour from all before it: 0 for the same distribution, 1 for no overlap. Times
            and keys have none.
          </p>
          <div className={styles.heat}>
            <table aria-label="Drift over time">
              <thead>
                <tr>
                  <th scope="col">Rows</th>
                  {hours.map((hour) => (
                    <th key={hour} scope="col">
                      <button
                        aria-pressed={hour === key}
                        title={`${spell(hour)}: ${plural(rows.get(hour) ?? 0, "row")}`}
                        onClick={() => choose(hour)}
                      >
                        <i style={{ height: 1 + (36 * (rows.get(hour) ?? 0)) / most }} />
                        {clock.format(new Date(hour))}
                      </button>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {names.map((name) => (
                  <tr key={name}>
                    <th scope="row" className="truncate">
                      {name}
                    </th>
                    {reports.map(({ data }, index) => {
                      const distance = data?.columns.find((column) => column.name === name)?.distance;
                      return (
                        <td key={index} style={{ "--share": distance ?? 0 } as object}>
                          {distance?.toFixed(2)}
                        </td>
                      );
                    })}
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        </Card>
      )}
      <div className={styles.compare}>
        <Field label="Compare">
          <Select value={key} onChange={(event) => choose(event.target.value)}>
            {comparisons.map((each) => (
              <option key={each.key} value={each.key}>
                {each.label}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Loaded query={detail}>{(report) => <DriftTable report={report} />}</Loaded>
    </>
  );
}

function DriftTable({ report }: { report: Report }) {
  const listed = (counts: Report["columns"][number]["new_values"]) => {
    const text = counts.map(({ value }) => formatValue(value)).join(", ");
    return (
      <span className={`${styles.name} truncate`} title={text}>
        {text}
      </span>
    );
  };
  return (
    <>
      <div className="row" style={{ flexWrap: "wrap" }}>
        <span className="muted">
          {plural(report.rows_after, "row")} against {formatCount(report.rows_before)}
        </span>
        {report.new_columns.map((name) => (
          <Badge key={name} tone="changed">
            New column: {name}
          </Badge>
        ))}
        {report.vanished_columns.map((name) => (
          <Badge key={name} tone="invalid">
            Gone: {name}
          </Badge>
        ))}
      </div>
      <Table
        label="Drift of each column"
        rows={report.columns.toSorted((a, b) => (b.distance ?? -1) - (a.distance ?? -1))}
        rowKey={({ name }) => name}
        columns={[
          { header: "Column", cell: ({ name }) => name },
          {
            header: "Distance",
            cell: ({ distance, approximate }) =>
              distance != null && (
                <Badge tone={distance >= NOTABLE ? "changed" : "neutral"}>
                  {(approximate ? "~" : "") + distance.toFixed(2)}
                </Badge>
              ),
          },
          {
            header: "Type",
            cell: (column) => <Change before={column.type_before} after={column.type_after} />,
          },
          {
            header: "Missing",
            cell: (column) => (
              <Change
                before={formatShare(column.null_proportion_before, 1)}
                after={formatShare(column.null_proportion_after, 1)}
              />
            ),
          },
          { header: "New values", cell: (column) => listed(column.new_values) },
          { header: "Values that are gone", cell: (column) => listed(column.vanished_values) },
        ]}
      />
    </>
  );
}
