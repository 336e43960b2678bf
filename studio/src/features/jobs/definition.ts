import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import { isMapping, listOf, type Mapping } from "../editor/draft/flow";
import { readYaml, writeYaml } from "../editor/draft/yaml";

export type Job = Schemas["JobReport"];
export type Run = Schemas["RunReport"];

export const inProject = (project: string, name: string) => ({ params: { path: { project, name } } });

export const isUnderway = (run: Run | null | undefined) =>
  run?.state === "queued" || run?.state === "running";

export function keysOf({ text }: Job): Mapping {
  const keys = readYaml(text);
  return isMapping(keys) ? keys : {};
}

/** A profile job may have only a source. */
export function flowOf(job: Job): Mapping {
  const { flow, source } = keysOf(job);
  return isMapping(flow) ? flow : { source };
}

/** A profile job writes none of its flow's targets. */
export const targetsOf = (job: Job) =>
  keysOf(job).profile === undefined ? listOf(flowOf(job).targets).filter(isMapping) : [];

export const saveJob = (project: string, name: string, keys: Mapping) =>
  unwrap(
    http.PUT("/api/projects/{project}/jobs/{name}", {
      ...inProject(project, name),
      ...rawBody(writeYaml(keys), "application/yaml"),
    }),
  );
