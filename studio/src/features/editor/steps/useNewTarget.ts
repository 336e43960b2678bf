import { isStream, targetFor } from "../draft/naming";
import { useTopics } from "../queries";
import { useEditor } from "../session";

/** Opens the form of a new target, named after the source. */
export function useNewTarget() {
  const { project, name, flow, openTarget } = useEditor();
  const topics = useTopics(isStream(flow.source)).data ?? [];
  const taken = [...topics, ...flow.targets.map(({ topic }) => String(topic))];
  const stem = flow.targets.length === 0 ? name : `${name}-${flow.targets.length + 1}`;
  return () => openTarget(flow.targets.length, targetFor(flow.source, stem, project, taken));
}
