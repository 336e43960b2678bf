import { lazy, Suspense, useMemo } from "react";
import { pathIn, useProject } from "@/shell/project";
import {
  Card,
  formatCount,
  LinkButton,
  Loading,
  Message,
  Notice,
  plural,
  Split,
  Table,
  useIsStale,
} from "@/ui";
import { isLine, wiringOf } from "../editor/draft/wiring";
import { readFlow } from "../editor/draft/yaml";
import { Outline } from "../publish/Changes";
import { CountFigures } from "./CountFigures";
import { Monitors } from "./Monitors";
import { type Status, useRates, useVersions } from "./queries";
import { formatRate, RateGraph } from "./RateGraph";
import { StateBadge } from "./StateBadge";

const FlowMap = lazy(async () => ({ default: (await import("../canvas/FlowMap")).FlowMap }));

const ADVICE = {
  running: { tone: "changed", words: "It runs on, but this needs a look." },
  waiting: { tone: "changed", words: "It is starting, or waits for something. It goes on by itself." },
  paused: { tone: "neutral", words: "It is paused. New records wait in its source until you resume it." },
  failed: {
    tone: "invalid",
    words:
      "It has stopped, and new records wait in its source. Edit its steps, or remove the cause and try again.",
  },
} as const;

export function OverviewTab({ flow }: { flow: Status }) {
  const project = useProject();
  const rates = useRates()(flow.name);
  const text = useVersions(flow).data?.at(-1)?.text;
  const isStale = useIsStale();
  const parsed = useMemo(() => readFlow(text ?? ""), [text]);
  const { state, error, counts, windows } = flow;
  const rejected = [
    counts.rejected > 0 && plural(counts.rejected, "record"),
    windows.rejected > 0 && plural(windows.rejected, "window"),
  ].filter(Boolean);
  return (
    <>
      {(state !== "running" || error) && (
        <Notice tone={ADVICE[state].tone}>
          <p>{ADVICE[state].words}</p>
          {error && <Message text={error} />}
        </Notice>
      )}
      {counts.missed > 0 && (
        <Notice tone="invalid">
          Up to {plural(counts.missed, "record")} expired or were deleted from the source before this flow
          could read them. Only their producer can send them again. A longer retention gives the flow more
          time.
        </Notice>
      )}
      {rejected.length > 0 && (
        <Notice
          action={<LinkButton to={pathIn(project, "flows", flow.name, "rejects")}>Sort them out</LinkButton>}
        >
          {rejected.join(" and ")} did not pass. They are kept until you replay or discard them.
        </Notice>
      )}
      {state === "running" && counts.in + counts.missed + flow.lag === 0 && (
        <Notice>No record has come yet. The flow cleans each one as soon as it reaches the source.</Notice>
      )}
      <CountFigures counts={counts} lag={flow.lag} windows={windows} />
      {parsed && !isLine(wiringOf(parsed)) && (
        <Card title="Rows on each branch">
          <Suspense fallback={<Loading />}>
            <FlowMap flow={parsed} status={flow} />
          </Suspense>
        </Card>
      )}
      {flow.sources && flow.sources.length > 1 && <Sources sources={flow.sources} />}
      <Split columns="minmax(0, 1fr) minmax(0, 1fr)">
        <div className="stack">
          <Card
            title="Records a second"
            actions={
              <span className="muted">
                {isStale
                  ? "Not known now"
                  : rates.length === 0
                    ? "Measuring…"
                    : `Now ${formatRate(rates.at(-1))}, peak ${formatRate(Math.max(...rates))} in the last 5 minutes`}
              </span>
            }
          >
            <RateGraph rates={rates} height={140} />
          </Card>
          {flow.sinks.length > 0 && <Sinks flow={flow} />}
          {flow.monitors.length > 0 && <Monitors flow={flow} />}
        </div>
        <Card title="What it does">{text && <Outline text={text} />}</Card>
      </Split>
    </>
  );
}

const Sources = ({ sources }: { sources: NonNullable<Status["sources"]> }) => (
  <Table
    label="Sources"
    rows={sources}
    rowKey={({ name }) => name}
    columns={[
      { header: "Source", cell: ({ name }) => name },
      { header: "Topics", cell: ({ topics }) => topics.join(", ") },
      { header: "In", end: true, cell: ({ counts }) => formatCount(counts.in) },
      { header: "Out", end: true, cell: ({ counts }) => formatCount(counts.out) },
      { header: "Filtered", end: true, cell: ({ counts }) => formatCount(counts.filtered) },
      { header: "Rejected", end: true, cell: ({ counts }) => formatCount(counts.rejected) },
      { header: "Unread", end: true, cell: ({ lag }) => formatCount(lag) },
    ]}
  />
);

const Sinks = ({ flow }: { flow: Status }) => (
  <Table
    label="Sinks"
    rows={flow.sinks}
    rowKey={({ connector }) => connector}
    columns={[
      {
        header: "Writing to",
        cell: ({ target, error }) => (
          <>
            {target}
            <p className="muted">{error}</p>
          </>
        ),
      },
      { header: "State", cell: ({ state }) => <StateBadge state={state} /> },
      { header: "Rows to write", end: true, cell: ({ lag }) => formatCount(lag) },
    ]}
  />
);
