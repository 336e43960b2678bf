import { api, ApiFailure, type Schemas } from "@/api/client";
import { ActionDialog, announce, Loading, Trouble } from "@/ui";
import { named, publish } from "../flows/queries";
import { TextChanges } from "../publish/Changes";
import { Effects, useEffects } from "../publish/Effects";

interface Props {
  block: Schemas["BlockReport"];
  use: Schemas["BlockUse"];
  onClose: () => void;
}

/** Publishes a flow's live text again. Its draft may hold work that is not ready. */
export function CatchUpDialog({ block, use, onClose }: Props) {
  const versions = api.useQuery("get", "/api/flows/{name}/versions", named(use.flow));
  const text = versions.isFetchedAfterMount ? versions.data?.at(-1)?.text : undefined;
  const effects = useEffects(use.flow, text ?? "", text !== undefined);
  const refused = effects.error instanceof ApiFailure && effects.error.problems.length > 0;
  return (
    <ActionDialog
      title={`Publish ${use.flow} again`}
      description="Its steps stay as they are, and take the latest version of each block that they use."
      size="large"
      action="Publish"
      ready={text !== undefined && !effects.isPending && !refused}
      run={() => publish(use.flow, text ?? "")}
      onDone={announce}
      onClose={onClose}
    >
      <h3>
        {block.name}, from version {use.version} to {block.version}
      </h3>
      <TextChanges before={use.text} after={block.text} />
      {versions.error ? <Trouble error={versions.error} /> : text ? <Effects query={effects} /> : <Loading />}
    </ActionDialog>
  );
}
