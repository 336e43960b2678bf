import { ApiFailure, type Schemas } from "@/api/client";
import { ActionDialog, announce, Loading, Trouble } from "@/ui";
import { publish } from "../flows/queries";
import { useSeenVersion } from "../flows/useSeenVersion";
import { TextChanges } from "../publish/Changes";
import { Effects, useEffects } from "../publish/Effects";

interface Props {
  block: Schemas["BlockReport"];
  use: Schemas["BlockUse"];
  onClose: () => void;
}

/** Publishes a flow's live text again. Its draft may hold work that is not ready. */
export function CatchUpDialog({ block, use, onClose }: Props) {
  const { live, error, afresh } = useSeenVersion(use.flow);
  const text = live?.text;
  const effects = useEffects(use.flow, text ?? "", live);
  const refused = effects.error instanceof ApiFailure && effects.error.problems.length > 0;
  return (
    <ActionDialog
      help="blockVersions"
      title={`Publish ${use.flow} again`}
      description="Its steps stay as they are, and take the latest version of each block that they use."
      size="large"
      action="Publish"
      ready={text !== undefined && !effects.isPending && !refused}
      run={() => publish(use.flow, text ?? "", live ?? undefined).catch(afresh)}
      onDone={announce}
      onClose={onClose}
    >
      <h3>
        {block.name}, from version {use.version} to {block.version}
      </h3>
      <TextChanges before={use.text} after={block.text} />
      {error ? <Trouble error={error} /> : text ? <Effects query={effects} /> : <Loading />}
    </ActionDialog>
  );
}
