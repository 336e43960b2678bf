import { Database, ListChecks } from "lucide-react";
import { useMemo } from "react";
import { api, LIVE } from "@/api/client";
import {
  Button,
  Empty,
  ErrorState,
  formatAgo,
  Loaded,
  Loading,
  Notice,
  plainly,
  plural,
  Segments,
  sentence,
} from "@/ui";
import { ColumnsPicker } from "../charts/ColumnsPicker";
import { bestFor } from "../charts/spec";
import { useSample } from "../charts/useSample";
import { SampleBar } from "../editor/data/SampleBar";
import { SampleNotice } from "../editor/data/SampleNotice";
import { useEditor } from "../editor/session";
import { useSampleProfile, useScopeWords } from "../profile/sample";
import { useChoice } from "../profile/useChoice";
import styles from "./Explore.module.css";
import { type Findings, ofJob, ofSample } from "./findings";
import { Overview } from "./Overview";
import { useCompleteProfile } from "./useCompleteProfile";

const KEY = "explore-columns";
const MOST_COLUMNS = 12;
const SCOPES = [
  { value: "sample", label: "Sample" },
  { value: "complete", label: "Complete data" },
] as const;

export function ExploreTab() {
  const [scope, setScope] = useChoice(
    "rows",
    SCOPES.map(({ value }) => value),
  );
  const words = useScopeWords();
  return (
    <>
      {scope === "sample" && <SampleNotice />}
      <div className={styles.explore}>
        <div className="row">
          <Segments label="Which rows" value={scope} options={SCOPES} onChange={setScope} />
          {scope === "sample" && <span className="muted">{words}</span>}
        </div>
        {scope === "sample" ? <OfSample /> : <OfAll />}
      </div>
      {scope === "sample" && <SampleBar />}
    </>
  );
}

function OfSample() {
  const [profile, sample] = [useSampleProfile(), useSample()];
  const findings = useMemo(
    () => profile.data && sample.data && ofSample(profile.data.after, sample.data),
    [profile.data, sample.data],
  );
  const error = profile.error ?? sample.error;
  if (error) return <ErrorState title="The sample cannot be read" error={error} />;
  return findings ? <Picked findings={findings} /> : <Loading />;
}

function OfAll() {
  const { start, run, result, cancel, isOutdated } = useCompleteProfile();
  const findings = useMemo(() => result.data && ofJob(result.data), [result.data]);
  const { project } = useEditor();
  const path = { project, name: run.data?.job ?? "", number: run.data?.number ?? 0 };
  const inputs = api.useQuery(
    "get",
    "/api/projects/{project}/jobs/{name}/runs/{number}/changes",
    { params: { path } },
    { ...LIVE, gcTime: 0, enabled: run.data?.state === "succeeded" },
  );
  const changed = inputs.data?.changed ?? [];
  const begin = (label: string, primary = false) => (
    <Button variant={primary ? "primary" : "default"} busy={start.isPending} onClick={() => start.mutate()}>
      {label}
    </Button>
  );
  const refusal = start.error && <Notice tone="invalid">{sentence(start.error.message)}</Notice>;
  if (run.isLoading) return <Loading />;
  if (run.data && !run.data.ended) {
    const { progress } = run.data;
    return (
      <Empty
        icon={Database}
        title="Reading the complete data"
        action={<Button onClick={cancel}>Cancel</Button>}
      >
        <span role="status">
          {progress
            ? `${sentence(progress.stage)}: ${plural(progress.rows, "row")}.`
            : "The job waits for its turn."}
        </span>{" "}
        It goes on if you leave.
      </Empty>
    );
  }
  if (run.data?.state !== "succeeded") {
    return (
      <>
        {refusal ||
          (run.data?.error && <Notice tone="invalid">The last run failed: {plainly(run.data.error)}</Notice>)}
        <Empty icon={Database} title="Explore every row" action={begin("Run a profile job", true)}>
          A job reads all of the source, applies the steps and keeps the figures. It writes to no target.
        </Empty>
      </>
    );
  }
  const { ended, counts } = run.data;
  return (
    <Loaded query={{ ...result, data: inputs.isPending ? undefined : findings }}>
      {(found) => (
        <>
          {refusal}
          <Notice tone={isOutdated || changed.length > 0 ? "changed" : "neutral"} action={begin("Run again")}>
            {plural(found.report.rows, "row")}, profiled {formatAgo(ended ?? Date.now())}
            {counts?.rejected ? `, without ${plural(counts.rejected, "rejected row")}` : ""}.
            {isOutdated && " That was with other steps, or another source."}
            {changed.length > 0 &&
              ` These figures are out of date, as ${changed.join(" and ")} changed since.`}
            {(inputs.error || inputs.data?.unknown) && " The source may have changed since."}
          </Notice>
          <Picked findings={found} />
        </>
      )}
    </Loaded>
  );
}

function Picked({ findings }: { findings: Findings }) {
  const { extras, setExtra } = useEditor();
  const offered = findings.report.columns.map(({ name }) => name);
  const numbers = bestFor("measure", findings.data);
  const wanted =
    (extras[KEY] as string[] | undefined) ?? (numbers.length > 0 ? numbers : offered).slice(0, 4);
  const key = JSON.stringify(wanted.filter((name) => offered.includes(name)));
  const names = useMemo(() => JSON.parse(key) as string[], [key]);
  return (
    <>
      <ColumnsPicker
        label="Add a column"
        chosen={names}
        offered={offered}
        most={MOST_COLUMNS}
        onChange={(next) => setExtra(KEY, next)}
      />
      {names.length > 0 ? (
        <Overview findings={findings} names={names} />
      ) : (
        <Empty icon={ListChecks} title="No column is picked">
          Add some above to see their figures, their distributions and how they relate.
        </Empty>
      )}
    </>
  );
}
