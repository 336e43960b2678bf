import { useMutation } from "@tanstack/react-query";
import { http, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import type { Mapping } from "../editor/draft/flow";
import { insertSteps, spotAfter } from "../editor/draft/graphEdits";
import { useDrafts } from "../editor/draft/useDrafts";
import { allOutlets, wiringOf } from "../editor/draft/wiring";
import { editFlow } from "../editor/draft/yaml";

/**
 * Puts a step into a published flow's draft, which it starts if need be, and opens that. The step
 * goes after the outlet if the draft has that, and else first or last.
 */
export function useAddToDraft(name: string, published: string) {
  const project = useProject();
  const { show } = useDrafts();
  return useMutation({
    mutationFn: async ({ step, first, after }: { step: Mapping; first: boolean; after?: string }) => {
      const params = { path: { project, name } };
      const drafts = await unwrap(http.GET("/api/projects/{project}/drafts", { params }));
      const draft = drafts.some((each) => each.name === name)
        ? await unwrap(http.GET("/api/projects/{project}/drafts/{name}", { params }))
        : { revision: 0, flow: published, extras: {} };
      const flow = editFlow(draft.flow, (old) =>
        insertSteps(
          old,
          after && allOutlets(wiringOf(old)).includes(after)
            ? spotAfter(old, after)
            : { index: first ? 0 : old.steps.length },
          [step],
        ),
      );
      await http.PUT("/api/projects/{project}/drafts/{name}", {
        params,
        body: { base: draft.revision, flow, extras: draft.extras },
      });
      await show(name);
    },
  }).mutate;
}
