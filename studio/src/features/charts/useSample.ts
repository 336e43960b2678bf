import { useQuery } from "@tanstack/react-query";
import { http, unwrap } from "@/api/client";
import { useEditor } from "../editor/session";
import { LARGE, useDatasetVersions } from "../profile/sample";
import { datasetOf } from "./data";

/** Every value of the sample, at the step that the user is looking at. */
export function useSample() {
  const { project, view } = useEditor();
  const { versions, isKnown } = useDatasetVersions();
  return useQuery({
    ...LARGE,
    queryKey: ["get", "sample-columns", project, view, versions],
    enabled: isKnown,
    queryFn: async ({ signal }) =>
      datasetOf(
        await unwrap(
          http.POST("/api/projects/{project}/editor/sample/columns", {
            params: { path: { project } },
            body: view,
            signal,
          }),
        ),
      ),
  });
}
