import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, http, LIVE, unwrap } from "@/api/client";
import { plural } from "@/ui";
import { useEditor } from "../editor/session";

/** These answers are large, and their keys say all that they depend on. */
export const LARGE = {
  staleTime: 10_000,
  gcTime: 20_000,
  refetchOnWindowFocus: false,
  structuralSharing: false,
  placeholderData: keepPreviousData,
};

/** The versions of the datasets that the draft names, which anyone may replace at any time. */
export function useDatasetVersions() {
  const { text } = useEditor();
  const { data, isPending } = api.useQuery("get", "/api/datasets", {}, LIVE);
  const named = data?.filter(({ name }) => text.includes(name));
  return {
    versions: named?.map(({ name, version, changed }) => [name, version, changed]),
    isKnown: !isPending,
  };
}

export function useSampleProfile() {
  const { project, view } = useEditor();
  const { versions, isKnown } = useDatasetVersions();
  return useQuery({
    ...LARGE,
    queryKey: ["get", "sample-profile", project, view, versions],
    enabled: isKnown,
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/sample/profile", {
          params: { path: { project } },
          body: view,
          signal,
        }),
      ),
  });
}

/** Which rows the figures are about. */
export function useScopeWords(): string {
  const { view, sheet } = useEditor();
  const rows = sheet?.sample?.whole ? "All rows" : "The sample";
  return view.steps === 0 ? `${rows}, as read` : `${rows}, after ${plural(view.steps, "step")}`;
}
