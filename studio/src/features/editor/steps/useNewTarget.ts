import { firstSource } from "../draft/flow";
import { readsTopics, targetFor } from "../draft/naming";
import { useTopics } from "../queries";
import { useEditor } from "../session";

/** Opens the form of a new target, named after the source. */
export function useNewTarget() {
  const { project, name, flow, openTarget } = useEditor();
  const topics = useTopics(readsTopics(flow)).data ?? [];
  const taken = [...topics, ...flow.targets.map(({ topic }) => String(topic))];
  const stem = flow.targets.length === 0 ? name : `${name}-${flow.targets.length + 1}`;
  return (after?: string) =>
    openTarget(flow.targets.length, targetFor(firstSource(flow), stem, project, taken), after);
}
