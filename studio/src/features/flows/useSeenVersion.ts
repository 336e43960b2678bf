import { useQuery } from "@tanstack/react-query";
import { ApiFailure, http, isStale, unwrap } from "@/api/client";
import { named } from "./queries";

/**
 * A flow's live version, or null for none, as it was when a dialog opened. It holds still, so that a
 * change is based on what the user read, and is read again once a change turns out to be stale.
 */
export function useSeenVersion(name: string) {
  const query = useQuery({
    queryKey: ["seen-version", name],
    queryFn: () =>
      unwrap(http.GET("/api/flows/{name}/versions", named(name))).then(
        (versions) => versions.at(-1) ?? null,
        (error: unknown) => {
          if (error instanceof ApiFailure && error.status === 404) return null;
          throw error;
        },
      ),
    gcTime: 0,
    staleTime: Infinity,
  });
  return {
    live: query.data,
    error: query.error,
    afresh: async (error: unknown): Promise<never> => {
      if (isStale(error)) await query.refetch();
      throw error;
    },
  };
}
