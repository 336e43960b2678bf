import { useQuery } from "@tanstack/react-query";
import { CircleStop } from "lucide-react";
import { api, http, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import {
  Ago,
  Button,
  DownloadButton,
  Figures,
  formatShare,
  Loaded,
  Message,
  Notice,
  plainly,
  plural,
  sentence,
  Table,
} from "@/ui";
import { StateBadge } from "../flows/StateBadge";
import { readRejects, type Reject, shown } from "../rejects/lines";
import { RecordText } from "../rejects/RecordText";
import { formatDuration, isUnderway, type Run, writtenBy } from "./definition";
import styles from "./Jobs.module.css";
import { RunTargets } from "./RunTargets";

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
          {run.counts && <RunFigures run={run} counts={run.counts} />}
          {run.counts && <Results path={path} run={run} rejected={run.counts.rejected} />}
          {log.length > 0 && (
            <pre className={styles.log} role="log" aria-label="Log" tabIndex={0}>
              {log.map((line) => line.replace(/(?<= )[^]*/, plainly)).join("\n")}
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

/** Records are counted as they were read, and rows as they were written. */
function RunFigures({ run, counts }: { run: Run; counts: Schemas["Counts"] }) {
  const share = (part: number) => part > 0 && formatShare(part, counts.in);
  const written = writtenBy(run);
  const note = `${written === 1 ? "row" : "rows"}${run.targets.length > 1 ? ` in ${run.targets.length} targets` : ""}`;
  return (
    <Figures
      figures={[
        { label: "Read", value: counts.in },
        { label: "Passed", value: counts.out, note: share(counts.out) },
        { label: "Filtered out", value: counts.filtered, note: share(counts.filtered) },
        { label: "Rejected", value: counts.rejected, tone: "invalid", note: share(counts.rejected) },
        ...(written === null ? [] : [{ label: "Written", value: written, tone: "valid", note } as const]),
      ]}
    />
  );
}

function Results({ path, run, rejected }: { path: Path; run: Run; rejected: number }) {
  const { project, name, number } = path;
  const fresh = { gcTime: 0 };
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
  return (
    <>
      {run.targets.length > 0 && <RunTargets run={run} />}
      <div className={styles.downloads}>
        {rejected > 0 && (
          <DownloadButton
            href={`/api/projects/${project}/jobs/${name}/runs/${number}/rejects`}
            download={`${name}-${number}.rejects.jsonl`}
          >
            Download {plural(rejected, "reject")}
          </DownloadButton>
        )}
      </div>
      {rejects && (
        <div>
          <Table
            label="The first rejects"
            rows={rejects}
            rowKey={(_, index) => index}
            columns={[
              ...(rejects.some(({ file }) => file)
                ? [{ header: "File", cell: ({ file }: Reject) => file }]
                : []),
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
