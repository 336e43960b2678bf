import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import { named } from "../flows/queries";

type Groups = Schemas["RejectGroups"];

const SHORTEST_REST = 3000;

/** How many records one list has that another lacks, as far as counts tell. */
function surplus(one: Groups, other: Groups) {
  const counts = new Map(other.groups.map(({ id, count }) => [id, count]));
  return one.groups.reduce(
    (sum, { id, count }) => sum + Math.max(0, count - (counts.get(id) ?? 0)),
    Math.max(0, one.ungrouped - other.ungrouped),
  );
}

/**
 * A flow's groups of rejects, which hold still until they are asked for again: rows that change
 * places under the pointer would have the wrong one ticked. It says how they have changed since.
 */
export function useHeldGroups(flow: string) {
  const latest = useQuery({
    queryKey: ["get", "reject-groups", flow],
    queryFn: async () => {
      const start = performance.now();
      const list = await unwrap(http.GET("/api/flows/{name}/rejects/groups", named(flow)));
      return { list, took: performance.now() - start };
    },
    // The server reads every reject to answer, so it is asked less often the more there are.
    refetchInterval: ({ state }) => Math.max(SHORTEST_REST, 10 * (state.data?.took ?? 0)),
    gcTime: 0,
  });
  const now = latest.data?.list;
  const [held, hold] = useState(now);
  const [isRefreshing, setRefreshing] = useState(false);
  if (now && now !== held && !held?.records) hold(now);

  async function refetch() {
    setRefreshing(true);
    hold((await latest.refetch()).data?.list);
    setRefreshing(false);
  }

  return {
    data: held,
    error: latest.error,
    dataUpdatedAt: latest.dataUpdatedAt,
    refetch,
    isRefreshing,
    arrived: now && held ? surplus(now, held) : 0,
    gone: now && held ? surplus(held, now) : 0,
  };
}
