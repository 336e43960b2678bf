import { useMutation } from "@tanstack/react-query";
import { api, http, rawBody, unwrap } from "@/api/client";
import type { Flow } from "../editor/draft/flow";
import { readFlow, writeYaml } from "../editor/draft/yaml";
import { useEditor } from "../editor/session";

const KEY = "explore-run";

/** The draft's last profile job, and the flow that it ran. */
interface Started {
  job: string;
  number: number;
  flow: string;
}

/** A name for the draft's profile job that no job of the user's has. */
async function nameFor(project: string, draft: string, description: string) {
  const jobs = await unwrap(http.GET("/api/projects/{project}/jobs", { params: { path: { project } } }));
  const taken = jobs.filter((job) => job.description !== description).map((job) => job.name);
  let name = `${draft}-explore`;
  for (let number = 2; taken.includes(name); number++) name = `${draft}-explore-${number}`;
  return name;
}

/** A profile job over all of the source, through the steps that the user is looking at. */
export function useCompleteProfile() {
  const { project, name, view, extras, setExtra } = useEditor();
  const started = extras[KEY] as Started | undefined;
  const { targets, monitors, ...whole } =
    readFlow(view.flow) ?? ({ source: {}, steps: [], targets: [] } as Flow);
  const flow = { ...whole, steps: whole.steps.slice(0, view.steps) };

  const start = useMutation({
    meta: { inline: true },
    mutationFn: async () => {
      const description = `Explores the draft ${name}.`;
      const job = await nameFor(project, name, description);
      const params = { path: { project, name: job } };
      const text = writeYaml({ name: job, description, profile: { level: "advanced" }, flow });
      await http.PUT("/api/projects/{project}/jobs/{name}", { params, ...rawBody(text, "application/yaml") });
      const { number } = await unwrap(http.POST("/api/projects/{project}/jobs/{name}/runs", { params }));
      setExtra(KEY, { job, number, flow: writeYaml(flow) } satisfies Started);
    },
  });

  const ofRun = { params: { path: { project, name: started?.job ?? "", number: started?.number ?? 0 } } };
  const run = api.useQuery("get", "/api/projects/{project}/jobs/{name}/runs/{number}", ofRun, {
    enabled: Boolean(started),
    refetchInterval: ({ state }) => (state.data && !state.data.ended ? 700 : false),
  });
  const result = api.useQuery("get", "/api/projects/{project}/jobs/{name}/runs/{number}/profile", ofRun, {
    enabled: run.data?.state === "succeeded",
    staleTime: "static",
  });
  const cancel = api.useMutation("post", "/api/projects/{project}/jobs/{name}/runs/{number}/cancel");
  return {
    start,
    run,
    result,
    cancel: () => cancel.mutate(ofRun),
    isOutdated: started !== undefined && started.flow !== writeYaml(flow),
  };
}
