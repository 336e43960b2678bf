import { Undo2 } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import { basedOn, http, type Schemas, unwrap } from "@/api/client";
import {
  ActionDialog,
  Ago,
  announce,
  Badge,
  Button,
  Card,
  Loaded,
  Select,
  Split,
  Table,
  Trouble,
} from "@/ui";
import { Changes, Outline } from "../publish/Changes";
import { Effects, useEffects } from "../publish/Effects";
import { type Status, useVersions } from "./queries";
import { useSeenVersion } from "./useSeenVersion";

type Version = Schemas["VersionReport"];

export function VersionsTab({ flow }: { flow: Status }) {
  return <Loaded query={useVersions(flow)}>{(all) => <Versions name={flow.name} versions={all} />}</Loaded>;
}

function Versions({ name, versions }: { name: string; versions: Version[] }) {
  const [search, setSearch] = useSearchParams();
  const [rollingBack, setRollingBack] = useState<Version | null>(null);
  const find = (number: unknown) => versions.find(({ version }) => version === Number(number));
  const live = versions.at(-1);
  const shown = find(search.get("version")) ?? live;
  if (!live || !shown) return null;
  const base = find(search.get("since") ?? shown.version - 1);
  const tools = (
    <>
      {versions.length > 1 && (
        <Select
          aria-label="Compare with"
          style={{ width: "auto" }}
          value={base?.version ?? 0}
          onChange={({ target }) => setSearch({ version: String(shown.version), since: target.value })}
        >
          <option value={0}>By itself</option>
          {versions
            .filter((each) => each !== shown)
            .map(({ version }) => (
              <option key={version} value={version}>
                Compared with version {version}
              </option>
            ))}
        </Select>
      )}
      {shown !== live && (
        <Button icon={Undo2} onClick={() => setRollingBack(shown)}>
          Roll back to this
        </Button>
      )}
    </>
  );
  return (
    <Split columns="380px minmax(0, 1fr)">
      <Table
        label="Versions"
        rows={versions.toReversed()}
        rowKey={({ version }) => version}
        columns={[
          {
            header: "Version",
            cell: ({ version, restores }) => (
              <span className="row">
                <Link to={`?version=${version}`} aria-current={version === shown.version}>
                  Version {version}
                </Link>
                {restores !== null && <span className="muted">as {restores}</span>}
                {version === live.version && <Badge tone="valid">Live</Badge>}
              </span>
            ),
          },
          ...(versions.some(({ author }) => author && author !== "anonymous")
            ? [{ header: "By", cell: ({ author }: Version) => author }]
            : []),
          { header: "Published", end: true, cell: ({ accepted }) => <Ago time={accepted} /> },
        ]}
      />
      <Card title={`Version ${shown.version}`} actions={tools}>
        {base ? <Changes before={base.text} after={shown.text} /> : <Outline text={shown.text} />}
      </Card>
      {rollingBack && <RollbackDialog name={name} to={rollingBack} onClose={() => setRollingBack(null)} />}
    </Split>
  );
}

function RollbackDialog({ name, to, onClose }: { name: string; to: Version; onClose: () => void }) {
  const setSearch = useSearchParams()[1];
  const { live, error, afresh } = useSeenVersion(name);
  const effects = useEffects(name, to.text, live);
  const params = { path: { name }, query: { version: to.version } };
  return (
    <ActionDialog
      title={`Roll back to version ${to.version}`}
      description="Its steps become a new version, for records from now on. What was written stays as it is."
      size="large"
      action="Roll back"
      ready={!effects.isPending}
      run={() =>
        unwrap(
          http.POST("/api/flows/{name}/rollback", { params, headers: basedOn(live ?? undefined) }),
        ).catch(afresh)
      }
      onDone={(verdict) => {
        announce(verdict);
        setSearch({});
      }}
      onClose={onClose}
    >
      {live && <Changes before={live.text} after={to.text} />}
      {error ? <Trouble error={error} /> : <Effects query={effects} />}
    </ActionDialog>
  );
}
