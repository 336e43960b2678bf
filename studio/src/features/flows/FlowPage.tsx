import { Suspense } from "react";
import { useParams } from "react-router";
import { api, LIVE } from "@/api/client";
import { Found } from "@/shell/Found";
import { pathIn, useProject } from "@/shell/project";
import { Button, Loading, Message, Notice, Page, Tab, Tabs } from "@/ui";
import { textOf } from "../editor/draft/flow";
import { readFlow } from "../editor/draft/yaml";
import { EditButton } from "./EditButton";
import { FlowMenu } from "./FlowMenu";
import styles from "./Flows.module.css";
import { Alerts } from "./Monitors";
import { named, type Status, useVersions } from "./queries";
import { StateBadge } from "./StateBadge";
import { tabs } from "./tabs";
import { usePause } from "./usePause";

export function FlowPage() {
  const status = api.useQuery("get", "/api/flows/{name}/status", named(useParams().flow ?? ""), LIVE);
  return (
    <Found query={status} section="flows">
      {(flow) =>
        flow.version === null ? <Refused flow={flow} /> : <Published key={flow.name} flow={flow} />
      }
    </Found>
  );
}

function Refused({ flow }: { flow: Status }) {
  return (
    <Page
      title={flow.name}
      description="No version was accepted, so nothing runs. Mend its draft and publish again, or delete it."
      actions={<FlowMenu flow={flow} />}
    >
      <Notice tone="invalid">
        <Message text={flow.error ?? ""} />
      </Notice>
    </Page>
  );
}

function Published({ flow }: { flow: Status }) {
  const project = useProject();
  const path = useParams().tab;
  const tab = tabs.find((each) => each.path === path) ?? tabs[0];
  const text = useVersions(flow).data?.at(-1)?.text;
  const pause = usePause(flow);
  const description = (
    <div className="row" style={{ marginTop: 4, flexWrap: "wrap" }}>
      <StateBadge state={flow.state} />
      <Alerts flow={flow} named />
      <span>Version {flow.version}</span>
      <span className="grow truncate">{textOf(readFlow(text ?? "")?.description)}</span>
    </div>
  );
  const actions = (
    <>
      <Button icon={pause.icon} busy={pause.busy} onClick={pause.toggle}>
        {pause.label}
      </Button>
      <EditButton name={flow.name} text={text} primary />
      <FlowMenu flow={flow} />
    </>
  );
  return (
    <Page title={flow.name} description={description} actions={actions}>
      <div className={styles.tabs}>
        <Tabs label="Views of the flow">
          {tabs.map(({ path, label, icon }) => (
            <Tab key={path} icon={icon} to={pathIn(project, "flows", flow.name, path)}>
              {label}
            </Tab>
          ))}
        </Tabs>
      </div>
      <Suspense fallback={<Loading />}>
        <tab.Component flow={flow} />
      </Suspense>
    </Page>
  );
}
