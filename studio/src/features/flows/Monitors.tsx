import { Ago, Badge, Table, titleOf, type Tone } from "@/ui";
import { formatDuration } from "../jobs/definition";
import type { Status } from "./queries";

type Monitor = Status["monitors"][number];

const STATES: Record<Monitor["state"], [string, Tone]> = {
  ok: ["Fine", "valid"],
  breached: ["Alert", "invalid"],
  waiting: ["No baseline yet", "neutral"],
};

const nameOf = ({ id, type }: Monitor) => (id === type ? titleOf(type) : `${titleOf(type)} (${id})`);

/** What is breached now, for a flow's heading and its line in a list. */
export function Alerts({ flow, named }: { flow: Status; named?: boolean }) {
  const breached = flow.monitors.filter(({ state }) => state === "breached");
  const [first, ...others] = breached;
  return (
    first && (
      <span title={breached.map((each) => `${nameOf(each)}: ${each.detail}`).join("\n")}>
        <Badge tone="invalid">
          Alert{named && `: ${nameOf(first)}${others.length > 0 ? ` and ${others.length} more` : ""}`}
        </Badge>
      </span>
    )
  );
}

export function Monitors({ flow }: { flow: Status }) {
  const past = flow.monitors
    .flatMap((monitor) => monitor.history.map((breach) => ({ ...breach, monitor })))
    .sort((a, b) => b.since.localeCompare(a.since));
  return (
    <>
      <Table
        label="Monitors"
        rows={flow.monitors}
        rowKey={({ id }) => id}
        columns={[
          {
            header: "Monitor",
            cell: (monitor) => (
              <>
                {nameOf(monitor)}
                {monitor.state === "breached" && <p className="muted">{monitor.detail}</p>}
                {monitor.undelivered && (
                  <p className="muted">Its message is not delivered yet: {monitor.undelivered}</p>
                )}
              </>
            ),
          },
          { header: "State", cell: ({ state }) => <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge> },
          { header: "Since", end: true, cell: ({ since }) => since && <Ago time={since} /> },
        ]}
      />
      {past.length > 0 && (
        <Table
          label="Past alerts"
          rows={past}
          rowKey={(_, index) => index}
          columns={[
            {
              header: "Past alerts",
              cell: ({ monitor, detail }) => (
                <>
                  {nameOf(monitor)}
                  <p className="muted">{detail}</p>
                </>
              ),
            },
            { header: "Began", cell: ({ since }) => <Ago time={since} /> },
            { header: "Lasted", end: true, cell: ({ since, ended }) => formatDuration(since, ended) },
          ]}
        />
      )}
    </>
  );
}
