import { useMutation } from "@tanstack/react-query";
import { api, http, unwrap } from "@/api/client";
import { pathIn } from "@/shell/project";
import { Button, Dialog, LinkButton, Notice, Trouble } from "@/ui";
import { useEditor } from "../editor/session";
import { readYaml } from "../editor/draft/yaml";
import { inProject, keysOf, saveJob } from "../jobs/definition";
import { RunView } from "../jobs/RunView";
import { Outline } from "./Changes";
import { Readiness, useIsSound } from "./Readiness";

/** Saves the draft as the job of its name, runs that, and follows the run. */
export function RunDialog({ onClose }: { onClose: () => void }) {
  const { project, name, text } = useEditor();
  const jobs = api.useQuery("get", "/api/projects/{project}/jobs", { params: { path: { project } } });
  const job = jobs.data?.find((each) => each.name === name);
  const isSound = useIsSound();
  const start = useMutation({
    mutationFn: async () => {
      const kept = job ? keysOf(job) : {};
      await saveJob(project, name, {
        ...kept,
        name,
        profile: undefined,
        source: undefined,
        flow: readYaml(text),
      });
      return unwrap(http.POST("/api/projects/{project}/jobs/{name}/runs", inProject(project, name)));
    },
    meta: { inline: true },
  });

  if (start.data) {
    const actions = (
      <>
        <LinkButton to={pathIn(project, "jobs", name)}>Go to the job</LinkButton>
        <Button onClick={onClose}>Back to the draft</Button>
      </>
    );
    return (
      <Dialog title={`Run ${start.data.number} of ${name}`} size="medium" actions={actions} onClose={onClose}>
        <RunView job={name} number={start.data.number} />
      </Dialog>
    );
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!isSound || !jobs.data} busy={start.isPending}>
        Run
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Run ${name} as a job`}
      description="A job takes the steps through all of the data. It writes everything or nothing, and can be given a schedule."
      size="medium"
      actions={actions}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      {start.error && <Trouble error={start.error} />}
      {jobs.error && <Trouble error={jobs.error} />}
      <Readiness problems />
      {job && !start.isPending && (
        <Notice>
          The job {name} takes these steps in place of its own{job.schedule && ", and keeps its schedule"}.
        </Notice>
      )}
      <Outline text={text} />
    </Dialog>
  );
}
