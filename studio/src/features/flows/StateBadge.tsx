import type { Schemas } from "@/api/client";
import { Badge, sentence, type Tone } from "@/ui";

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

/** The state of a flow, a sink or a job's run. */
export const StateBadge = ({ state }: { state: State }) => (
  <Badge tone={TONES[state]}>{sentence(state)}</Badge>
);
