import { useQuery } from "@tanstack/react-query";
import { isStale } from "./client";

/**
 * A thing as it was when a dialog opened. It holds still, so that a change is based on what the user
 * read. A change that fails goes through `afresh`, which reads the thing again if it has moved on.
 */
export function useSeen<T>(key: string[], read: () => Promise<T>) {
  const query = useQuery({ queryKey: ["seen", ...key], queryFn: read, gcTime: 0, staleTime: Infinity });
  return {
    seen: query.data,
    error: query.error,
    afresh: async (error: unknown): Promise<never> => {
      if (isStale(error)) await query.refetch();
      throw error;
    },
  };
}
