import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { sentence } from "@/ui/format";
import { toastError } from "@/ui/Help";
import { ApiFailure, isStale } from "./client";

/**
 * A mutation that succeeds, or is stale, refreshes what the `api` hooks have read. One that fails shows a toast,
 * unless it has `meta: { inline: true }` and shows its error itself.
 */
export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is often on this machine, so the browser's idea of being offline says nothing.
      networkMode: "always",
      retry: (count, error) => count < 2 && error instanceof ApiFailure && [0, 503].includes(error.status),
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries({ queryKey: ["get"] }),
    onError: (error, _variables, _context, mutation) => {
      noticeSignOut(error);
      if (isStale(error)) void queryClient.invalidateQueries({ queryKey: ["get"] });
      if (!mutation.meta?.inline) toastError(sentence(error.message));
    },
  }),
});

/** A token can expire or be revoked while the page is open. */
function noticeSignOut(error: Error) {
  if (error instanceof ApiFailure && error.status === 401) {
    void queryClient.invalidateQueries({ queryKey: ["get", "/api/session"] });
  }
}
