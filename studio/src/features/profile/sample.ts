import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { http, unwrap } from "@/api/client";
import { plural } from "@/ui";
import { useEditor } from "../editor/session";

/** These answers are large, and the view says all that they depend on but datasets. */
export const LARGE = {
  staleTime: 10_000,
  gcTime: 20_000,
  refetchOnWindowFocus: false,
  structuralSharing: false,
  placeholderData: keepPreviousData,
};

export function useSampleProfile() {
  const { project, view } = useEditor();
  return useQuery({
    ...LARGE,
    queryKey: ["get", "sample-profile", project, view],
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
