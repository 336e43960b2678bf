import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { http, unwrap } from "@/api/client";
import { pathIn, useProject } from "@/shell/project";
import type { Content } from "./merge";
import { editFlow } from "./yaml";

/** The ways into the editor. */
export function useDrafts() {
  const project = useProject();
  const navigate = useNavigate();
  const show = (name: string, replace = false) => navigate(pathIn(project, "drafts", name), { replace });

  const create = (name: string, { flow, extras }: Content) =>
    http.PUT("/api/projects/{project}/drafts/{name}", {
      params: { path: { project, name } },
      body: { base: 0, flow, extras },
    });

  const opening = useMutation({
    mutationFn: async ({ name, text }: { name: string; text: string }) => {
      const drafts = await unwrap(
        http.GET("/api/projects/{project}/drafts", { params: { path: { project } } }),
      );
      if (!drafts.some((draft) => draft.name === name)) await create(name, { flow: text, extras: {} });
      await show(name);
    },
  });

  return {
    show,
    create,
    /** Goes to the draft of this name, which starts from the text if there is none yet. */
    open: opening.mutate,
    opening: opening.isPending,
    /** Saves a draft under a new name, which its flow takes too. */
    copy: (name: string, { flow, extras }: Content) =>
      create(name, { flow: editFlow(flow, (old) => ({ ...old, name })), extras }),
    remove: (name: string) =>
      http.DELETE("/api/projects/{project}/drafts/{name}", { params: { path: { project, name } } }),
  };
}
