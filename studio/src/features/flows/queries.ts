import { useQuery } from "@tanstack/react-query";
import { api, basedOn, http, LIVE, rawBody, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";

export type Status = Schemas["FlowStatus"];

/** Those of source records, and those of windows' rows. */
export const openRejects = ({ counts, windows }: Status) => counts.rejected + windows.rejected;

export const named = (name: string) => ({ params: { path: { name } } });

/** Oldest first. The latest version is in the key, so that one published elsewhere shows too. */
export function useVersions({ name, version }: Status) {
  return useQuery({
    queryKey: ["get", "versions", name, version],
    queryFn: () => unwrap(http.GET("/api/flows/{name}/versions", named(name))),
  });
}

/** Gives each flow's recent records a second, oldest first. */
export function useRates() {
  const all = api.useQuery("get", "/api/projects/{name}/rates", named(useProject()), LIVE).data;
  return (name: string) => all?.find(({ flow }) => flow === name)?.rates ?? [];
}

/** It is refused unless the version that the user saw, or none, is still the live one. */
export const publish = (
  name: string,
  text: string,
  seen: Parameters<typeof basedOn>[0],
  from?: string,
  force?: boolean,
) =>
  unwrap(
    http.PUT("/api/flows/{name}", {
      params: { path: { name }, query: { reprocess_from: from, force } },
      ...rawBody(text, "application/yaml", basedOn(seen)),
    }),
  );
