import { useQuery } from "@tanstack/react-query";
import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import {
  ActionDialog,
  Button,
  formatCount,
  Loading,
  Notice,
  plural,
  Table,
  Trouble,
  useDebounced,
} from "@/ui";
import type { Mapping } from "../editor/draft/flow";
import { insertSteps, spotAfter } from "../editor/draft/graphEdits";
import { editFlow, readYaml } from "../editor/draft/yaml";
import { publish } from "../flows/queries";
import { useSeenVersion } from "../flows/useSeenVersion";
import { Changes } from "../publish/Changes";
import { Effects, useEffects } from "../publish/Effects";
import { settle, type Settlement } from "./settling";

export type Mend = Schemas["MendReport"];

const TYPING_ENDS_AFTER = 500;

const reach = ({ mends, open }: Mend) =>
  mends === open
    ? `all ${plural(open, "open reject")}`
    : `${formatCount(mends)} of the ${plural(open, "open reject")}`;

/** Offers to make a correction in every record like this one, once the server has found a step for it. */
export function MendOffer(props: { flow: string; correction: string; onReview: (mend: Mend) => void }) {
  const correction = useDebounced(props.correction, TYPING_ENDS_AFTER);
  const { data: mend } = useQuery({
    queryKey: ["mend", props.flow, correction],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/flows/{name}/rejects/mend", {
          params: { path: { name: props.flow } },
          ...rawBody(correction, "application/x-ndjson"),
          signal,
        }),
      ),
    gcTime: 0,
    staleTime: Infinity,
    retry: false,
  });
  if (!mend || correction !== props.correction) return null;
  return (
    <Notice tone="accent" action={<Button onClick={() => props.onReview(mend)}>Mend all like it…</Button>}>
      A step can make this correction from now on. It mends {reach(mend)} of “{mend.step}”.
    </Notice>
  );
}

interface Props {
  flow: string;
  mend: Mend;
  onDone: (report: Settlement) => void;
  onClose: () => void;
}

/** Shows the steps that mend, and what else they would change. One click publishes and replays. */
export function MendDialog({ flow, mend, ...dialog }: Props) {
  const { live, error, afresh } = useSeenVersion(flow);
  const steps = mend.steps.map((step) => readYaml(step) as Mapping);
  const text = live
    ? editFlow(live.text, (old) =>
        insertSteps(old, mend.source ? spotAfter(old, mend.source) : { index: 0 }, steps),
      )
    : "";
  const effects = useEffects(flow, text, live);
  const isOutdated = live && live.version !== mend.version;
  return (
    <ActionDialog
      help="mending"
      {...dialog}
      title="Mend all like it"
      description={`This mends ${reach(mend)} of “${mend.step}”, and such records as they arrive.`}
      size="large"
      action="Publish and replay"
      ready={effects.isSuccess && !isOutdated}
      run={async () => {
        await publish(flow, text, live ?? undefined).catch(afresh);
        return settle(flow, "replay", { step: mend.step });
      }}
    >
      {isOutdated && (
        <Notice tone="changed">The flow has a new version. Close this, and correct the record again.</Notice>
      )}
      {live ? <Changes before={live.text} after={text} /> : error ? <Trouble error={error} /> : <Loading />}
      <div>
        <Table
          label="Mended values"
          rows={mend.examples}
          rowKey={(_, index) => index}
          columns={[
            { header: "Column", cell: ({ column }) => column },
            { header: "As it came", cell: ({ before }) => before },
            { header: "Mended", cell: ({ after }) => after },
          ]}
        />
      </div>
      {live && <Effects query={effects} />}
    </ActionDialog>
  );
}
