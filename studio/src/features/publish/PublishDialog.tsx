import { useState } from "react";
import { useNavigate } from "react-router";
import { api, ApiFailure, LIVE } from "@/api/client";
import { pathIn } from "@/shell/project";
import { ActionDialog, announce, Checkbox, Loading, Notice, Trouble, useConsent } from "@/ui";
import { textOf } from "../editor/draft/flow";
import { useEditor } from "../editor/session";
import { named, publish, type Status } from "../flows/queries";
import { useSeenVersion } from "../flows/useSeenVersion";
import { Changes, Outline } from "./Changes";
import { Effects, useEffects } from "./Effects";
import { Readiness, useIsSound } from "./Readiness";

const NOW = { gcTime: 0, refetchOnMount: "always" } as const;

function takeover(state: Status["state"], version: number) {
  if (state === "running") return `It takes over from version ${version} between two records, with no pause.`;
  if (state === "paused") return `It replaces version ${version}. The flow stays paused until you resume it.`;
  if (state === "failed")
    return `It replaces version ${version}, which has stopped, and is tried from that record on.`;
  return `It replaces version ${version}, which is not cleaning records at present.`;
}

export function PublishDialog({ onClose }: { onClose: () => void }) {
  const { project, flow, text, store } = useEditor();
  const navigate = useNavigate();
  const name = textOf(flow.name);
  const home = textOf(flow.project) || "default";
  const [again, setAgain] = useState(false);
  const consent = useConsent();

  const { live, error, afresh } = useSeenVersion(name);
  const projects = api.useQuery("get", "/api/projects", {}, NOW).data;
  const status = api.useQuery("get", "/api/flows/{name}/status", named(name), {
    ...NOW,
    ...LIVE,
    enabled: Boolean(live),
  }).data;
  const isNew = live === null;
  const owner = projects?.find(({ holds }) => holds.flows?.includes(name))?.name;

  const effects = useEffects(name, text, live);
  const refused = effects.error instanceof ApiFailure && effects.error.problems.length > 0;
  const isSound = useIsSound();
  return (
    <ActionDialog
      help="publishing"
      title={`Publish ${name}`}
      description={
        live
          ? status && takeover(status.state, live.version)
          : isNew && "It starts at once, and goes on cleaning records as they arrive."
      }
      size={isNew ? "medium" : "large"}
      action="Publish"
      ready={isNew ? isSound : !effects.isPending && !refused}
      run={async () => {
        await store.sync();
        return consent
          .attempt((force) => publish(name, text, live ?? undefined, again ? "earliest" : undefined, force))
          .catch(afresh);
      }}
      onDone={(verdict) => {
        announce(verdict);
        void navigate(pathIn(home, "flows", name));
      }}
      onClose={onClose}
    >
      {consent.box}
      {live && owner && owner !== project && (
        <Notice tone="changed">
          This replaces the flow {name} of the project {owner}. To keep that one, rename the draft first.
        </Notice>
      )}
      <Readiness problems={isNew} />
      {isNew && <Outline text={text} />}
      {live && (
        <>
          <Changes before={live.text} after={text} />
          <Checkbox
            label="Also run all earlier records through it. The targets get them a second time."
            checked={again}
            onChange={({ target }) => setAgain(target.checked)}
          />
          <Effects query={effects} />
        </>
      )}
      {!live && !isNew && (error ? <Trouble error={error} /> : <Loading />)}
    </ActionDialog>
  );
}
