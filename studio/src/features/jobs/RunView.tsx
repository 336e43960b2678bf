import { useQuery } from "@tanstack/react-query";
import { CircleStop } from "lucide-react";
import { api, http, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import {
  Ago,
  Button,
  DownloadButton,
  formatCount,
  Loaded,
  Message,
  Notice,
  plural,
  sentence,
  Table,
} from "@/ui";
import { nameOf, placeOf } from "../editor/draft/naming";
import { CountFigures } from "../flows/CountFigures";
import { StateBadge } from "../flows/StateBadge";
import { readRejects, shown } from "../rejects/lines";
import { RecordText } from "../rejects/RecordText";
import { inProject, isUnderway, type Run, targetsOf } from "./definition";
import styles from "./Jobs.module.css";

const OFTEN = 500;
const REJECTS_SHOWN = 5;

interface Path {
  project: string;
  name: string;
  number: number;
}

/** One run of a job, followed until it ends. */
export function RunView({ job, number }: { job: string; number: number }) {
  const path = { project: useProject(), name: job, number };
  const params = { path };
  const query = useQuery({
    queryKey: ["get", "run", path],
    // The log is read second, so that the last reading of a run has all of it.
    queryFn: async () => ({
      run: await unwrap(http.GET("/api/projects/{project}/jobs/{name}/runs/{number}", { params })),
      log: await unwrap(http.GET("/api/projects/{project}/jobs/{name}/runs/{number}/log", { params })),
    }),
    refetchInterval: ({ state }) => isUnderway(state.data?.run) && OFTEN,
  });
  const cancel = api.useMutation("post", "/api/projects/{project}/jobs/{name}/runs/{number}/cancel");
  return (
    <Loaded query={query}>
      {({ run, log }) => (
        <>
          <div className="row">
            <span role="status">
              <StateBadge state={run.state} />
            </span>
            <span className="grow muted">
              {doingOf(run)} {run.ended && <Ago time={run.ended} />}
            </span>
            {isUnderway(run) && (
              <Button icon={CircleStop} busy={cancel.isPending} onClick={() => cancel.mutate({ params })}>
                Cancel the run
              </Button>
            )}
          </div>
          {isUnderway(run) && (
            <progress
              className={styles.progress}
              aria-label="Progress"
              value={run.progress?.fraction ?? undefined}
            />
          )}
          {run.error && (
            <Notice tone="invalid">
              <Message text={run.error} />
            </Notice>
          )}
          {run.counts && <CountFigures counts={run.counts} />}
          {run.counts && <Results path={path} rejected={run.counts.rejected} />}
          {log.length > 0 && (
            <pre className={styles.log} role="log" aria-label="Log" tabIndex={0}>
              {log.join("\n")}
            </pre>
          )}
        </>
      )}
    </Loaded>
  );
}

function doingOf({ state, progress, started, ended }: Run) {
  if (state === "queued") return "It waits for its turn.";
  if (progress) return `${sentence(progress.stage)}: ${plural(progress.rows, "row")} so far`;
  if (!ended) return "Starting…";
  if (state === "cancelled") return "Nothing was written. It ended";
  return started ? `It took ${formatDuration(started, ended)}, and ended` : "It ended";
}

export function formatDuration(started: string, ended: string) {
  const seconds = Math.max(1, Math.round((Date.parse(ended) - Date.parse(started)) / 1000));
  return seconds < 120 ? `${seconds} s` : `${formatCount(Math.round(seconds / 60))} min`;
}

function Results({ path, rejected }: { path: Path; rejected: number }) {
  const { project, name, number } = path;
  const fresh = { gcTime: 0 };
  const job = api.useQuery(
    "get",
    "/api/projects/{project}/jobs/{name}",
    inProject(project, name),
    fresh,
  ).data;
  const runs = api.useQuery(
    "get",
    "/api/projects/{project}/jobs/{name}/runs",
    inProject(project, name),
    fresh,
  ).data;
  const rejects = useQuery({
    queryKey: ["run-rejects", path],
    queryFn: async () =>
      readRejects(
        await unwrap(
          http.GET("/api/projects/{project}/jobs/{name}/runs/{number}/rejects", {
            params: { path, query: { limit: REJECTS_SHOWN } },
            parseAs: "text",
          }),
        ),
      ),
    structuralSharing: false,
    enabled: rejected > 0,
    ...fresh,
  }).data;
  if (!job || !runs) return null;
  const later = runs.findLast((run) => run.state === "succeeded" && run.number > number);
  const targets = later ? [] : targetsOf(job);
  return (
    <>
      <div className={styles.downloads}>
        {targets.map((target, index) =>
          placeOf(target) === "file" && target.connection === undefined ? (
            <DownloadButton
              key={index}
              variant="primary"
              href={`/api/projects/${project}/files/content?path=${encodeURIComponent(nameOf(target))}`}
            >
              Download {nameOf(target)}
            </DownloadButton>
          ) : (
            <span key={index} className="muted">
              It wrote the {placeOf(target)} {nameOf(target)}.
            </span>
          ),
        )}
        {rejected > 0 && (
          <DownloadButton
            href={`/api/projects/${project}/jobs/${name}/runs/${number}/rejects`}
            download={`${name}-${number}.rejects.jsonl`}
          >
            Download {plural(rejected, "reject")}
          </DownloadButton>
        )}
        {later && <span className="muted">The latest output is that of run {later.number}.</span>}
      </div>
      {rejects && (
        <div>
          <Table
            label="The first rejects"
            rows={rejects}
            rowKey={(_, index) => index}
            columns={[
              { header: "Row", end: true, width: 56, cell: ({ row }) => shown(row) },
              { header: "Why it was rejected", width: "35%", cell: ({ reason }) => reason },
              { header: "Record", cell: (reject) => <RecordText {...reject} /> },
            ]}
          />
        </div>
      )}
    </>
  );
}
