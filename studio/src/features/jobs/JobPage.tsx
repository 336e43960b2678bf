import { CalendarClock, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate, useParams, useSearchParams } from "react-router";
import { api, http, LIVE, unwrap } from "@/api/client";
import { Found } from "@/shell/Found";
import { pathIn, useProject } from "@/shell/project";
import {
  ActionDialog,
  Ago,
  announce,
  Button,
  Card,
  Empty,
  IconButton,
  Loaded,
  Page,
  Split,
  Table,
} from "@/ui";
import { writeYaml } from "../editor/draft/yaml";
import { EditButton } from "../flows/EditButton";
import { StateBadge } from "../flows/StateBadge";
import { Outline } from "../publish/Changes";
import { flowOf, formatDuration, inProject, type Job, keysOf, type Run } from "./definition";
import { RunButton } from "./RunButton";
import { RunView } from "./RunView";
import { scheduleInWords } from "./schedule";
import { ScheduleDialog } from "./ScheduleDialog";

export function JobPage() {
  const place = inProject(useProject(), useParams().job ?? "");
  return (
    <Found query={api.useQuery("get", "/api/projects/{project}/jobs/{name}", place, LIVE)} section="jobs">
      {(job) => <OneJob job={job} />}
    </Found>
  );
}

function OneJob({ job }: { job: Job }) {
  const { project, name } = job;
  const navigate = useNavigate();
  const runs = api.useQuery(
    "get",
    "/api/projects/{project}/jobs/{name}/runs",
    inProject(project, name),
    LIVE,
  );
  const [asking, setAsking] = useState<"schedule" | "delete" | null>(null);
  const number = Number(useSearchParams()[0].get("run")) || job.last?.number;
  const text = writeYaml(flowOf(job));
  const close = () => setAsking(null);
  const description = (
    <>
      {scheduleInWords(job)}
      {job.next && (
        <>
          , next <Ago time={job.next} />
        </>
      )}
      {job.description && ` · ${job.description}`}
    </>
  );
  const actions = (
    <>
      <Button icon={CalendarClock} onClick={() => setAsking("schedule")}>
        Schedule
      </Button>
      {keysOf(job).profile === undefined && <EditButton name={name} text={text} />}
      <RunButton job={job} primary />
      <IconButton icon={Trash2} label="Delete the job" onClick={() => setAsking("delete")} />
    </>
  );
  return (
    <Page title={name} description={description} actions={actions}>
      <Split columns="440px minmax(0, 1fr)">
        <div className="stack">
          <Outline text={text} />
          <Loaded query={runs}>{(all) => all.length > 0 && <Runs runs={all} shown={number} />}</Loaded>
        </div>
        {number ? (
          <Card title={`Run ${number}`}>
            <RunView key={number} job={name} number={number} />
          </Card>
        ) : (
          <Empty icon={Play} title="It has not run yet">
            Run it now, or give it a schedule.
          </Empty>
        )}
      </Split>
      {asking === "schedule" && <ScheduleDialog name={name} onClose={close} />}
      {asking === "delete" && (
        <ActionDialog
          title={`Delete ${name}?`}
          description="Its schedule, runs, logs and rejects go. What it wrote stays, and so does its draft."
          action="Delete"
          danger
          about={job}
          run={(headers) =>
            unwrap(
              http.DELETE("/api/projects/{project}/jobs/{name}", {
                ...inProject(project, name),
                headers,
              }),
            )
          }
          onDone={(verdict) => {
            announce(verdict);
            void navigate(pathIn(project, "jobs"));
          }}
          onClose={close}
        />
      )}
    </Page>
  );
}

const Runs = ({ runs, shown }: { runs: Run[]; shown: number | undefined }) => (
  <Table
    label="Runs"
    rows={runs.toReversed()}
    rowKey={({ number }) => number}
    columns={[
      {
        header: "Run",
        cell: ({ number }) => (
          <Link to={`?run=${number}`} aria-current={number === shown}>
            Run {number}
          </Link>
        ),
      },
      { header: "State", cell: ({ state }) => <StateBadge state={state} /> },
      { header: "Started", cell: ({ started }) => started && <Ago time={started} /> },
      {
        header: "Took",
        end: true,
        cell: ({ started, ended }) => started && ended && formatDuration(started, ended),
      },
    ]}
  />
);
