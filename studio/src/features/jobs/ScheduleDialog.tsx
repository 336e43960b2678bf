import { useState } from "react";
import { useProject } from "@/shell/project";
import { ActionDialog, Combo, Dialog, Field, Input, Loading, Select, toast, Trouble } from "@/ui";
import { isMapping, type Mapping } from "../editor/draft/flow";
import { type Job, keysOf, saveJob, targetsOf } from "./definition";
import { DAYS, readSchedule, REPEATS, type Schedule, writeSchedule } from "./schedule";
import { useSeenJob } from "./useSeenJob";
import { useTargetModes } from "./useTargetModes";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

interface Props {
  name: string;
  /** What the job is to say, given what it says now. */
  content?: (job: Job | null) => Mapping;
  /** Gets the targets, with the modes that were chosen. */
  onSaved?: (targets: Mapping[]) => void;
  onClose: () => void;
}

export function ScheduleDialog(props: Props) {
  const { job, error, afresh } = useSeenJob(props.name);
  if (job !== undefined) return <Scheduling {...props} job={job} afresh={afresh} />;
  return (
    <Dialog help="schedules" title={`Schedule ${props.name}`} onClose={props.onClose}>
      {error ? <Trouble error={error} /> : <Loading />}
    </Dialog>
  );
}

function Scheduling({
  name,
  job,
  afresh,
  content,
  onSaved,
  onClose,
}: Props & { job: Job | null; afresh: (error: unknown) => Promise<never> }) {
  const project = useProject();
  const keys = content?.(job) ?? (job ? keysOf(job) : {});
  const [schedule, setSchedule] = useState<Schedule>(() =>
    job?.schedule || !content
      ? readSchedule(job?.schedule ?? null)
      : { ...readSchedule(null), repeat: "daily" },
  );
  const [zone, setZone] = useState(
    job?.schedule ? job.zone : Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const [memory, setMemory] = useState<string>();
  const { repeat } = schedule;
  const modes = useTargetModes(targetsOf(keys), repeat !== "never");
  const change = (some: Partial<Schedule>) => setSchedule({ ...schedule, ...some });

  function save() {
    const runtime = memory ? { ...(isMapping(keys.runtime) && keys.runtime), memory } : keys.runtime;
    const flow =
      modes.isChanged && isMapping(keys.flow) ? { ...keys.flow, targets: modes.targets } : keys.flow;
    const text = writeSchedule(schedule);
    const saved = { ...keys, flow, schedule: text, zone: text && zone, runtime };
    return saveJob(project, name, saved, job ?? undefined).catch(afresh);
  }

  return (
    <ActionDialog
      help="schedules"
      title={`Schedule ${name}`}
      action="Save"
      ready={modes.isDecided}
      run={save}
      onDone={() => {
        toast.success("The schedule is saved");
        onSaved?.(modes.targets);
      }}
      onClose={onClose}
    >
      <Field label="It runs">
        <Select
          value={repeat}
          onChange={({ target }) => change({ repeat: target.value as Schedule["repeat"] })}
        >
          {Object.entries(REPEATS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {repeat === "weekly" && (
        <Field label="Day">
          <Select value={schedule.day} onChange={({ target }) => change({ day: Number(target.value) })}>
            {DAYS.map((day, number) => (
              <option key={day} value={number}>
                {day}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {["daily", "weekdays", "weekly"].includes(repeat) && (
        <Field label="Time of day">
          <Input
            type="time"
            required
            value={schedule.time}
            onChange={({ target }) => change({ time: target.value })}
          />
        </Field>
      )}
      {repeat === "once" && (
        <Field label="Date and time">
          <Input
            type="datetime-local"
            required
            value={schedule.moment}
            onChange={({ target }) => change({ moment: target.value })}
          />
        </Field>
      )}
      {repeat === "cron" && (
        <Field
          label="Expression"
          help="Minute, hour, day of the month, month and weekday, as in */15 * * * *"
        >
          <Input required value={schedule.cron} onChange={({ target }) => change({ cron: target.value })} />
        </Field>
      )}
      {repeat !== "never" && (
        <Field label="Time zone">
          <Combo value={zone} options={ZONES} onChange={setZone} />
        </Field>
      )}
      {modes.fields}
      <Field label="Memory for a run" help="Such as 512m or 2g. Raise it if a run says that it needs more.">
        <Input
          placeholder="The default"
          value={memory ?? job?.memory ?? ""}
          onChange={({ target }) => setMemory(target.value)}
        />
      </Field>
    </ActionDialog>
  );
}
