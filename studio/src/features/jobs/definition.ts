import { basedOn, http, rawBody, type Schemas, unwrap } from "@/api/client";
import { formatCount } from "@/ui";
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
export const targetsOf = (keys: Mapping) =>
  keys.profile === undefined && isMapping(keys.flow) ? listOf(keys.flow.targets).filter(isMapping) : [];

/** It is refused unless the job is still as the user saw it, or still missing. */
export const saveJob = (
  project: string,
  name: string,
  keys: Mapping,
  seen: { version: number | null } | undefined,
) =>
  unwrap(
    http.PUT("/api/projects/{project}/jobs/{name}", {
      ...inProject(project, name),
      ...rawBody(writeYaml(keys), "application/yaml", basedOn(seen)),
    }),
  );

export const runJob = (project: string, name: string, seen: { version: number | null }) =>
  unwrap(
    http.POST("/api/projects/{project}/jobs/{name}/runs", {
      ...inProject(project, name),
      headers: basedOn(seen),
    }),
  );

/** The rows that its targets took, or null for a run that does not say. */
export const writtenBy = ({ targets }: Run) =>
  targets.length === 0 ? null : targets.reduce((sum, { rows }) => sum + rows, 0);

export function formatDuration(started: string, ended: string) {
  const seconds = Math.max(1, Math.round((Date.parse(ended) - Date.parse(started)) / 1000));
  return seconds < 120 ? `${seconds} s` : `${formatCount(Math.round(seconds / 60))} min`;
}
