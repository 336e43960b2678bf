import { useState } from "react";
import { useNavigate } from "react-router";
import { api, ApiFailure } from "@/api/client";
import { pathIn } from "@/shell/project";
import { ActionDialog, announce, Checkbox, Loading, Notice, Trouble } from "@/ui";
import { textOf } from "../editor/draft/flow";
import { useEditor } from "../editor/session";
import { named, publish } from "../flows/queries";
import { Changes, Outline } from "./Changes";
import { Effects, useEffects } from "./Effects";
import { Readiness, useIsSound } from "./Readiness";

const NOW = { gcTime: 0, refetchOnMount: "always" } as const;

export function PublishDialog({ onClose }: { onClose: () => void }) {
  const { project, flow, text, store } = useEditor();
  const navigate = useNavigate();
  const name = textOf(flow.name);
  const home = textOf(flow.project) || "default";
  const [again, setAgain] = useState(false);

  const versions = api.useQuery("get", "/api/flows/{name}/versions", named(name), NOW);
  const projects = api.useQuery("get", "/api/projects", {}, NOW).data;
  const failure: unknown = versions.error;
  const isUnknown = failure instanceof ApiFailure && failure.status === 404;
  const live = versions.data?.at(-1);
  const isNew = isUnknown || versions.data?.length === 0;
  const owner = projects?.find(({ holds }) => holds.flows?.includes(name))?.name;

  const effects = useEffects(name, text, live !== undefined);
  const refused = effects.error instanceof ApiFailure && effects.error.problems.length > 0;
  const isSound = useIsSound();
  return (
    <ActionDialog
      title={`Publish ${name}`}
      description={
        live
          ? `It takes over from version ${live.version} between two records, with no pause.`
          : isNew && "It starts at once, and goes on cleaning records as they arrive."
      }
      size={isNew ? "medium" : "large"}
      action="Publish"
      ready={isNew ? isSound : !effects.isPending && !refused}
      run={async () => {
        await store.sync();
        return publish(name, text, again ? "earliest" : undefined);
      }}
      onDone={(verdict) => {
        announce(verdict);
        void navigate(pathIn(home, "flows", name));
      }}
      onClose={onClose}
    >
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
      {!live && !isNew && (versions.error ? <Trouble error={versions.error} /> : <Loading />)}
    </ActionDialog>
  );
}
