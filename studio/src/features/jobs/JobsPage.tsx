import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, LIVE } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Ago, Button, Empty, formatCount, Loaded, Page, Table } from "@/ui";
import { NewDraftDialog } from "../editor";
import { StateBadge } from "../flows/StateBadge";
import { type Job, writtenBy } from "./definition";
import { RunButton } from "./RunButton";
import { scheduleInWords } from "./schedule";

export function JobsPage() {
  const project = useProject();
  const jobs = api.useQuery("get", "/api/projects/{project}/jobs", { params: { path: { project } } }, LIVE);
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title="Jobs"
      description="A job cleans a whole file, table or dataset: now, or on a schedule."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New job
        </Button>
      }
    >
      <Loaded query={jobs}>
        {(all) =>
          all.length > 0 ? (
            <JobTable jobs={all} />
          ) : (
            <Empty icon={CalendarClock} title="No jobs yet">
              Start with New job, clean the sample, and choose “Run as a job” in the editor.
            </Empty>
          )
        }
      </Loaded>
      {creating && <NewDraftDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

const JobTable = ({ jobs }: { jobs: Job[] }) => (
  <Table
    label="Jobs"
    rows={jobs}
    rowKey={({ name }) => name}
    columns={[
      { header: "Name", cell: ({ project, name }) => <Link to={pathIn(project, "jobs", name)}>{name}</Link> },
      { header: "Schedule", cell: scheduleInWords },
      { header: "Next run", cell: ({ next }) => next && <Ago time={next} /> },
      {
        header: "Last run",
        cell: ({ last }) =>
          last && (
            <span className="row">
              <StateBadge state={last.state} />
              <Ago time={last.ended ?? last.queued} />
            </span>
          ),
      },
      {
        header: "Written",
        end: true,
        cell: ({ last }) => {
          const rows = last && writtenBy(last);
          return rows !== null && formatCount(rows);
        },
      },
      {
        header: "Rejected",
        end: true,
        cell: ({ last }) => last?.counts && formatCount(last.counts.rejected),
      },
      { header: "Actions", end: true, unlabelled: true, cell: (job) => <RunButton job={job} /> },
    ]}
  />
);
