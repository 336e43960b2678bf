import { MutationCache, QueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { sentence } from "@/ui/format";
import { ApiFailure } from "./client";

/**
 * A mutation that succeeds refreshes what the `api` hooks have read. One that fails shows a toast,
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
  mutationCache: new MutationCache({
    onSuccess: () => void queryClient.invalidateQueries({ queryKey: ["get"] }),
    onError: (error, _variables, _context, mutation) => {
      if (!mutation.meta?.inline) toast.error(sentence(error.message));
    },
  }),
});
