import type { Schemas } from "@/api/client";
import { Badge, sentence, type Tone, useIsStale } from "@/ui";

type State = Schemas["FlowState"] | Schemas["RunState"];

const TONES: Record<State, Tone> = {
  running: "valid",
  waiting: "changed",
  paused: "neutral",
  failed: "invalid",
  queued: "neutral",
  succeeded: "valid",
  cancelled: "neutral",
  interrupted: "changed",
};

const PASSING: State[] = ["running", "waiting", "queued", "paused"];

/** The state of a flow, a sink or a job's run. */
export function StateBadge({ state }: { state: State }) {
  const isUnknown = useIsStale() && PASSING.includes(state);
  return isUnknown ? <Badge>Unknown</Badge> : <Badge tone={TONES[state]}>{sentence(state)}</Badge>;
}
