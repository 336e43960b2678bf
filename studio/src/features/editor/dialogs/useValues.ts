import { useQuery } from "@tanstack/react-query";
import { http, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import type { View } from "../queries";

/** Each text of a column, with how often it occurs. */
export function useValues(view: View, column: string | undefined) {
  const project = useProject();
  return useQuery({
    queryKey: ["get", "values", project, view, column],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/values", {
          params: { path: { project } },
          body: { view, column: column ?? "" },
          signal,
        }),
      ),
    enabled: Boolean(column),
    gcTime: 0,
  });
}
