import { api, LIVE } from "@/api/client";
import { useProject } from "@/shell/project";
import { DownloadButton, formatCount, Table } from "@/ui";
import { inProject, type Run } from "./definition";

type Target = Run["targets"][number];

const MODES: Record<string, string> = {
  insert: "added",
  overwrite: "in place of its rows",
  recreate: "in place of the table",
  update: "as updates",
  upsert: "as updates or new rows",
};

const isSame = (one: Target, other: Target) =>
  one.kind === other.kind && one.name === other.name && one.connection === other.connection;

/** What a run wrote, with the files that no later run has replaced. */
export function RunTargets({ run }: { run: Run }) {
  const project = useProject();
  const now = { ...LIVE, gcTime: 0 };
  const runs = api.useQuery(
    "get",
    "/api/projects/{project}/jobs/{name}/runs",
    inProject(project, run.job),
    now,
  ).data;
  const jobs = api.useQuery(
    "get",
    "/api/projects/{project}/jobs",
    { params: { path: { project } } },
    now,
  ).data;
  const later = [
    ...(runs ?? []).filter(({ number }) => number > run.number),
    ...(jobs ?? []).flatMap(({ name, last }) =>
      name !== run.job && last && (last.ended ?? "") > (run.ended ?? "") ? last : [],
    ),
  ];

  function outcomeOf(target: Target) {
    if (target.kind !== "file") return <span className="muted">{MODES[target.mode ?? ""]}</span>;
    const newer = later.findLast(({ targets }) => targets.some((each) => isSame(each, target)));
    if (newer) {
      return (
        <span className="muted">
          since replaced by run {newer.number}
          {newer.job !== run.job && ` of ${newer.job}`}
        </span>
      );
    }
    const href = `/api/projects/${project}/files/content?path=${encodeURIComponent(target.name)}`;
    return (
      runs &&
      target.connection === null && (
        <DownloadButton variant="primary" href={href} aria-label={`Download ${target.name}`}>
          Download
        </DownloadButton>
      )
    );
  }

  return (
    <div>
      <Table
        label="What it wrote"
        rows={run.targets}
        rowKey={(_, index) => index}
        columns={[
          {
            header: "It wrote",
            cell: ({ kind, name, connection }) =>
              `The ${kind} ${name}${connection ? ` on ${connection}` : ""}`,
          },
          { header: "Rows", end: true, cell: ({ rows }) => formatCount(rows) },
          { header: "Outcome", end: true, unlabelled: true, cell: outcomeOf },
        ]}
      />
    </div>
  );
}
