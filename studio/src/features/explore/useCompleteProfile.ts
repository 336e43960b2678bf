import { useMutation, useQuery } from "@tanstack/react-query";
import { api, http, unwrap } from "@/api/client";
import { NO_FLOW } from "../editor/draft/flow";
import { cutAt } from "../editor/draft/graphEdits";
import { arranged, readFlow, writeYaml } from "../editor/draft/yaml";
import { useEditor } from "../editor/session";
import { runJob, saveJob } from "../jobs/definition";

const KEY = "explore-run";

/** The draft's last profile job, and the flow that it ran. */
interface Started {
  job: string;
  number: number;
  flow: string;
}

/** A name for the draft's profile job that no job of the user's has, and its last version. */
async function placeFor(project: string, draft: string, description: string) {
  const jobs = await unwrap(http.GET("/api/projects/{project}/jobs", { params: { path: { project } } }));
  const taken = jobs
    .filter((job) => job.description !== description || job.schedule !== null)
    .map((job) => job.name);
  let name = `${draft}-explore`;
  for (let number = 2; taken.includes(name); number++) name = `${draft}-explore-${number}`;
  return { job: name, before: jobs.find((job) => job.name === name) };
}

/** A profile job over all of the source, through the steps that the user is looking at. */
export function useCompleteProfile() {
  const { project, name, view, outlet, extras, setExtra } = useEditor();
  const started = extras[KEY] as Started | undefined;
  const flow = arranged({ ...cutAt(readFlow(view.flow) ?? NO_FLOW, outlet), monitors: undefined });

  const start = useMutation({
    meta: { inline: true },
    mutationFn: async () => {
      const description = `Explores the draft ${name}.`;
      const { job, before } = await placeFor(project, name, description);
      const keys = { name: job, description, profile: { level: "advanced" }, flow };
      const { number } = await runJob(project, job, await saveJob(project, job, keys, before));
      setExtra(KEY, { job, number, flow: writeYaml(flow) } satisfies Started);
    },
  });

  const ofRun = { params: { path: { project, name: started?.job ?? "", number: started?.number ?? 0 } } };
  const run = api.useQuery("get", "/api/projects/{project}/jobs/{name}/runs/{number}", ofRun, {
    enabled: Boolean(started),
    refetchInterval: ({ state }) => (state.data && !state.data.ended ? 700 : false),
  });
  const result = useQuery({
    // A job that is deleted and made anew counts its runs from 1 again.
    queryKey: ["run-profile", ofRun, run.data?.queued],
    queryFn: () => unwrap(http.GET("/api/projects/{project}/jobs/{name}/runs/{number}/profile", ofRun)),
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
