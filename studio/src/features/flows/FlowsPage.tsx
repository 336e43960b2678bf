import { Plus, Radio, Upload, Workflow } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, LIVE } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import { Badge, Button, Card, Empty, formatCount, Loaded, Page, Table } from "@/ui";
import { NewDraftDialog } from "../editor";
import type { Mapping } from "../editor/draft/flow";
import { DraftTable } from "../editor/DraftsPage";
import { useLineage } from "../lineage/useLineage";
import { FlowMenu } from "./FlowMenu";
import styles from "./Flows.module.css";
import { Alerts } from "./Monitors";
import { openRejects, type Status, useRates } from "./queries";
import { formatRate, RateGraph } from "./RateGraph";
import { StateBadge } from "./StateBadge";

export function FlowsPage() {
  const project = useProject();
  const flows = api.useQuery("get", "/api/flows", { params: { query: { project } } }, LIVE);
  const drafts = api.useQuery("get", "/api/projects/{project}/drafts", {
    params: { path: { project } },
  }).data;
  const [source, setSource] = useState<Mapping | null>(null);
  const actions = (
    <>
      <Button icon={Upload} onClick={() => setSource({ file: "" })}>
        Clean a file
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setSource({ topic: "" })}>
        New flow
      </Button>
    </>
  );
  const none = (
    <Card>
      <Empty
        icon={Workflow}
        title="No flow is published yet"
        action={
          <Button icon={Radio} onClick={() => setSource({ topic: "" })}>
            Clean a live topic
          </Button>
        }
      >
        A topic is a live stream of records. Choose one, clean a sample of it by eye, and publish the steps.
      </Empty>
    </Card>
  );
  return (
    <Page title="Flows" description="A published flow cleans each record as it arrives." actions={actions}>
      <Loaded query={flows}>{(all) => (all.length === 0 ? none : <FlowTable flows={all} />)}</Loaded>
      {drafts && drafts.length > 0 && (
        <>
          <h2>Drafts</h2>
          <DraftTable drafts={drafts} />
        </>
      )}
      {source && <NewDraftDialog source={source} onClose={() => setSource(null)} />}
    </Page>
  );
}

function FlowTable({ flows }: { flows: Status[] }) {
  const project = useProject();
  const ratesOf = useRates();
  const lineage = useLineage().data;

  function endsOf(name: string) {
    const nameOf = (id: string) => lineage?.things.find((thing) => thing.id === id)?.name;
    const own = lineage?.things.find((thing) => thing.kind === "flow" && thing.name === name)?.id;
    const links = lineage?.links.filter(({ lookup }) => !lookup) ?? [];
    const read = links.filter(({ to }) => to === own).map(({ from }) => nameOf(from));
    const written = links.filter(({ from }) => from === own).map(({ to }) => nameOf(to));
    return own && `${read.join(", ")} → ${written.join(", ")}`;
  }

  return (
    <Table
      label="Flows"
      rows={flows}
      rowKey={({ name }) => name}
      columns={[
        {
          header: "Name",
          cell: ({ name }) => (
            <div className={styles.name}>
              <Link to={pathIn(project, "flows", name)}>{name}</Link>
              <small className="truncate">{endsOf(name)}</small>
            </div>
          ),
        },
        {
          header: "State",
          cell: (flow) => (
            <span className="row">
              {flow.version === null ? (
                <Badge tone="invalid">Refused</Badge>
              ) : (
                <StateBadge state={flow.state} />
              )}
              {flow.state === "running" && flow.error && <Badge tone="changed">Needs a look</Badge>}
              <Alerts flow={flow} />
            </span>
          ),
        },
        {
          header: "Recent rate",
          width: 180,
          cell: ({ name }) => <RateGraph rates={ratesOf(name)} height={24} />,
        },
        { header: "Rate", end: true, width: 100, cell: ({ name }) => formatRate(ratesOf(name).at(-1)) },
        { header: "Lag", end: true, width: 100, cell: ({ lag }) => formatCount(lag) },
        { header: "Written", end: true, width: 120, cell: ({ counts }) => formatCount(counts.out) },
        {
          header: "Rejected",
          end: true,
          width: 100,
          cell: (flow) =>
            openRejects(flow) === 0 ? (
              0
            ) : (
              <Link to={pathIn(project, "flows", flow.name, "rejects")} style={{ color: "var(--invalid)" }}>
                {formatCount(openRejects(flow))}
              </Link>
            ),
        },
        {
          header: "Actions",
          end: true,
          unlabelled: true,
          width: 52,
          cell: (flow) => <FlowMenu flow={flow} />,
        },
      ]}
    />
  );
}
