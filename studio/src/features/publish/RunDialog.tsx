import { useMutation } from "@tanstack/react-query";
import { CalendarClock } from "lucide-react";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { isStale } from "@/api/client";
import { pathIn } from "@/shell/project";
import { Button, Dialog, LinkButton, Notice, Trouble } from "@/ui";
import type { Mapping } from "../editor/draft/flow";
import { editFlow, readYaml, writeYaml } from "../editor/draft/yaml";
import { useEditor } from "../editor/session";
import { flowOf, type Job, keysOf, runJob, saveJob } from "../jobs/definition";
import { RunView } from "../jobs/RunView";
import { ScheduleDialog } from "../jobs/ScheduleDialog";
import { useSeenJob } from "../jobs/useSeenJob";
import { useTargetModes } from "../jobs/useTargetModes";
import { Changes, differ, Outline } from "./Changes";
import { Readiness, useIsSound } from "./Readiness";

/** Saves the draft as the job of its name, and either runs that or schedules it. */
export function RunDialog({ onClose }: { onClose: () => void }) {
  const { project, name, flow, text: drafted, store } = useEditor();
  const navigate = useNavigate();
  const { job, error, afresh } = useSeenJob(name);
  const [scheduling, setScheduling] = useState(false);
  const modes = useTargetModes(flow.targets, Boolean(job?.schedule));
  const withTargets = (targets: Mapping[]) => editFlow(drafted, (now) => ({ ...now, targets }));
  const text = modes.isChanged ? withTargets(modes.targets) : drafted;
  const isSound = useIsSound() && job !== undefined;
  const content = (before: Job | null) => ({
    ...(before && keysOf(before)),
    name,
    profile: undefined,
    source: undefined,
    flow: readYaml(text),
  });

  // After a run that got no answer, only the run is asked for again.
  const saved = useRef<{ text: string; version: number | null } | null>(null);
  const start = useMutation({
    mutationFn: async () => {
      if (saved.current?.text !== text) {
        const { version } = await saveJob(
          project,
          name,
          content(job ?? null),
          saved.current ?? job ?? undefined,
        );
        saved.current = { text, version };
        store.setText(text);
      }
      return runJob(project, name, saved.current);
    },
    onError: async (failure) => {
      if (isStale(failure)) saved.current = null;
      await afresh(failure).catch(() => undefined);
    },
    meta: { inline: true },
  });

  if (scheduling) {
    const onSaved = (targets: Mapping[]) => {
      store.setText(withTargets(targets));
      void store.sync().then(() => navigate(pathIn(project, "jobs", name)));
    };
    return <ScheduleDialog name={name} content={content} onSaved={onSaved} onClose={onClose} />;
  }
  if (start.data) {
    const actions = (
      <>
        <LinkButton to={pathIn(project, "jobs", name)}>Go to the job</LinkButton>
        <Button onClick={onClose}>Back to the draft</Button>
      </>
    );
    return (
      <Dialog
        help="jobs"
        title={`Run ${start.data.number} of ${name}`}
        size="medium"
        actions={actions}
        onClose={onClose}
      >
        <RunView job={name} number={start.data.number} />
      </Dialog>
    );
  }
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button icon={CalendarClock} disabled={!isSound || start.isPending} onClick={() => setScheduling(true)}>
        Schedule
      </Button>
      <Button type="submit" variant="primary" disabled={!isSound || !modes.isDecided} busy={start.isPending}>
        Run
      </Button>
    </>
  );
  const own = job && writeYaml(flowOf(job));
  return (
    <Dialog
      help="jobs"
      title={`Run ${name} as a job`}
      description="A job takes the steps through all of the data, now or on a schedule. It writes everything or nothing."
      size="medium"
      actions={actions}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      {start.error && <Trouble error={start.error} />}
      {error && <Trouble error={error} />}
      <Readiness problems />
      {job && (
        <Notice>
          The job {name} takes these steps in place of its own{job.schedule && ", and keeps its schedule"}.
        </Notice>
      )}
      {own && differ(own, text) ? <Changes before={own} after={text} /> : <Outline text={text} />}
      {modes.fields}
    </Dialog>
  );
}
