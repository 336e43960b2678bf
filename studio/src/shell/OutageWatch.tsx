import { useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { ApiFailure, request } from "@/api/client";
import { Age, Notice, sentence, StaleContext } from "@/ui";

const EVERY = 2000;
/** Longer than the server waits for Kafka, so that it can say so. */
const PATIENCE = 12_000;

/** Gives what is away, or null. The server reads its catalog from Kafka to answer this. */
async function findOutage(): Promise<string | null> {
  try {
    await (await request("/api/projects", { signal: AbortSignal.timeout(PATIENCE) })).arrayBuffer();
    return null;
  } catch (error) {
    if (error instanceof ApiFailure && error.status === 503) return `${sentence(error.message)}.`;
    const isAnswer = error instanceof ApiFailure && error.status > 0 && error.status < 500;
    return isAnswer ? null : "The server does not answer. Check that Refinery is running.";
  }
}

/** Says on every page when the server or Kafka is away, and marks all that is shown as old. */
export function OutageWatch({ children }: { children: ReactNode }) {
  const client = useQueryClient();
  const [heardAt, setHeardAt] = useState(Date.now);
  const { data: outage } = useQuery({
    queryKey: ["outage"],
    queryFn: async () => {
      const found = await findOutage();
      if (!found) setHeardAt(Date.now());
      return found;
    },
    refetchInterval: EVERY,
  });
  const isAway = Boolean(outage);
  useEffect(() => {
    if (isAway) return () => void client.invalidateQueries({ queryKey: ["get"] });
  }, [isAway, client]);
  return (
    <StaleContext value={isAway}>
      {outage && (
        <Notice tone="invalid" help="outage">
          {outage} What you see is as it was at <Age time={heardAt} />.
        </Notice>
      )}
      {children}
    </StaleContext>
  );
}
