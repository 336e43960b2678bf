import {
  CalendarClock,
  Database,
  Ellipsis,
  ListPlus,
  Replace,
  Trash2,
  WandSparkles,
  Workflow,
} from "lucide-react";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { api, http, LIVE, type Schemas, unwrap } from "@/api/client";
import { Found } from "@/shell/Found";
import { pathIn, useProject } from "@/shell/project";
import {
  ActionDialog,
  Ago,
  announce,
  Button,
  Card,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  Notice,
  Page,
  plural,
  Split,
  useConsent,
} from "@/ui";
import { NewDraftDialog, SourcePreview } from "../editor";
import { isMapping } from "../editor/draft/flow";
import { readYaml } from "../editor/draft/yaml";
import { named } from "../flows/queries";
import styles from "./Datasets.module.css";
import { DatasetVersions } from "./DatasetVersions";
import { FileDialog } from "./FileDialog";
import { SourceDialog } from "./SourceDialog";

type Dataset = Schemas["DatasetReport"];

export function DatasetPage() {
  const query = api.useQuery("get", "/api/datasets/{name}", named(useParams().dataset ?? ""), LIVE);
  return (
    <Found query={query} section="datasets">
      {(dataset) => <OneDataset dataset={dataset} />}
    </Found>
  );
}

function OneDataset({ dataset }: { dataset: Dataset }) {
  const { name, version, rows, columns, changed, feed } = dataset;
  const project = useProject();
  const navigate = useNavigate();
  const [asking, setAsking] = useState<"add" | "replace" | "source" | "prepare" | "delete" | null>(null);
  const close = () => {
    setAsking(null);
    consent.withdraw();
  };
  const source = feed ? readYaml(feed.source) : undefined;
  const options = readYaml(dataset.options ?? "{}");
  const consent = useConsent();
  const description = (
    <>
      {plural(rows, "row")} × {plural(columns.length, "column")} · version {version} · changed{" "}
      <Ago time={changed} />
    </>
  );
  const actions = (
    <>
      <Button icon={ListPlus} disabled={feed?.follows} onClick={() => setAsking("add")}>
        Add rows
      </Button>
      <Button icon={Replace} onClick={() => setAsking("replace")}>
        Replace
      </Button>
      <Button variant="primary" icon={WandSparkles} onClick={() => setAsking("prepare")}>
        Clean or explore
      </Button>
      <Menu align="end" trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />}>
        <MenuItem icon={Database} onSelect={() => setAsking("source")}>
          Load from a table or topic
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onSelect={() => setAsking("delete")}>
          Delete
        </MenuItem>
      </Menu>
    </>
  );
  return (
    <Page title={name} description={description} actions={actions}>
      {feed?.follows && (
        <Notice tone={feed.error ? "invalid" : "accent"}>
          {feed.error
            ? `It is behind the topic ${feed.topic}: ${feed.error}`
            : `It follows the topic ${feed.topic}. Replacing its rows or rolling back ends that.`}
        </Notice>
      )}
      <Split columns="minmax(0, 1fr) 380px">
        <div className={styles.preview} style={{ height: "max(320px, 100vh - 170px)" }}>
          <SourcePreview key={feed?.follows ? 0 : version} source={{ dataset: name }} />
        </div>
        <div className="stack">
          <Users dataset={dataset} />
          <DatasetVersions name={name} current={version} />
        </div>
      </Split>
      {(asking === "add" || asking === "replace") && (
        <FileDialog
          into={{ name, how: asking, options: isMapping(options) ? options : {} }}
          onClose={close}
        />
      )}
      {asking === "source" && (
        <SourceDialog replacing={name} source={isMapping(source) ? source : undefined} onClose={close} />
      )}
      {asking === "prepare" && <NewDraftDialog source={{ dataset: name }} onClose={close} />}
      {asking === "delete" && (
        <ActionDialog
          title={`Delete ${name}?`}
          description="Its rows and all its versions go, for good."
          action="Delete"
          danger
          about={dataset}
          run={(headers) =>
            consent.attempt((force) =>
              unwrap(
                http.DELETE("/api/datasets/{name}", {
                  params: { path: { name }, query: { force } },
                  headers,
                }),
              ),
            )
          }
          onDone={(verdict) => {
            announce(verdict);
            void navigate(pathIn(project, "datasets"));
          }}
          onClose={close}
        >
          {consent.box}
        </ActionDialog>
      )}
    </Page>
  );
}

function Users({ dataset: { project, flows, jobs, drafts } }: { dataset: Dataset }) {
  const projects = api.useQuery("get", "/api/projects").data;
  const homeOf = (flow: string) =>
    projects?.find(({ holds }) => holds.flows?.includes(flow))?.name ?? project;
  const placeOf = (path: string) => {
    const [home = project, name = path] = path.split("/");
    return { home, name };
  };
  const users = [
    ...flows.map((name) => ({ name, Icon: Workflow, home: homeOf(name), section: "flows" })),
    ...jobs.map((job) => ({ ...placeOf(job), Icon: CalendarClock, section: "jobs" })),
    ...drafts.map((draft) => ({ ...placeOf(draft), Icon: WandSparkles, section: "drafts" })),
  ];
  return (
    <Card title="Used by">
      {users.length === 0 ? (
        <p className="muted">
          No flow, job or draft yet. In the editor, click a column and choose Validate or Join.
        </p>
      ) : (
        <ul className={styles.users}>
          {users.map(({ name, Icon, home, section }) => (
            <li key={pathIn(home, section, name)} className="row">
              <Icon className="muted" />
              <Link to={pathIn(home, section, name)}>{name}</Link>
              {home !== project && <span className="muted">in {home}</span>}
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
