import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ApiFailure, http, rawBody, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";

export const useBlocks = () =>
  api.useQuery("get", "/api/projects/{project}/blocks", { params: { path: { project: useProject() } } });

interface Check {
  text: string;
  /** What a step that uses the block is asked, if there is no problem. */
  form?: Schemas["Form"];
  problems: Schemas["Finding"][];
}

/** The server's word on an unsaved block. The last stays until the next is there. */
export function useCheck(text: string) {
  const project = useProject();
  return useQuery({
    queryKey: ["block check", project, text],
    queryFn: async ({ signal }): Promise<Check> => {
      const request = { params: { path: { project } }, ...rawBody(text, "application/yaml"), signal };
      try {
        const form = await unwrap(http.POST("/api/projects/{project}/blocks/check", request));
        return { text, form, problems: [] };
      } catch (failure) {
        if (failure instanceof ApiFailure && failure.problems.length > 0)
          return { text, problems: failure.problems };
        throw failure;
      }
    },
    placeholderData: keepPreviousData,
  });
}
