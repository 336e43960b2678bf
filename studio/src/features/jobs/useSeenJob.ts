import { http, unwrap } from "@/api/client";
import { useSeen } from "@/api/useSeen";
import { useProject } from "@/shell/project";

/** A job, or null for none, as it was when a dialog opened. */
export function useSeenJob(name: string) {
  const project = useProject();
  const { seen, ...rest } = useSeen(["job", project, name], async () => {
    const jobs = await unwrap(http.GET("/api/projects/{project}/jobs", { params: { path: { project } } }));
    return jobs.find((job) => job.name === name) ?? null;
  });
  return { job: seen, ...rest };
}
