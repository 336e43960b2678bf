import { ApiFailure, http, unwrap } from "@/api/client";
import { useSeen } from "@/api/useSeen";
import { named } from "./queries";

/** A flow's live version, or null for none, as it was when a dialog opened. */
export function useSeenVersion(name: string) {
  const { seen, ...rest } = useSeen(["flow", name], () =>
    unwrap(http.GET("/api/flows/{name}/versions", named(name))).then(
      (versions) => versions.at(-1) ?? null,
      (error: unknown) => {
        if (error instanceof ApiFailure && error.status === 404) return null;
        throw error;
      },
    ),
  );
  return { live: seen, ...rest };
}
