import { useState } from "react";
import { ActionDialog, Combo, Field, Input, Select, toast } from "@/ui";
import { isMapping } from "../editor/draft/flow";
import { type Job, keysOf, saveJob } from "./definition";
import { DAYS, readSchedule, REPEATS, type Schedule, writeSchedule } from "./schedule";

const ZONES = ["UTC", ...Intl.supportedValuesOf("timeZone")];

export function ScheduleDialog({ job, onClose }: { job: Job; onClose: () => void }) {
  const [schedule, setSchedule] = useState(() => readSchedule(job.schedule));
  const [zone, setZone] = useState(
    job.schedule ? job.zone : Intl.DateTimeFormat().resolvedOptions().timeZone,
  );
  const [memory, setMemory] = useState(job.memory);
  const { repeat } = schedule;
  const change = (some: Partial<Schedule>) => setSchedule({ ...schedule, ...some });

  function save() {
    const keys = keysOf(job);
    const runtime =
      memory === job.memory ? keys.runtime : { ...(isMapping(keys.runtime) && keys.runtime), memory };
    const text = writeSchedule(schedule);
    return saveJob(job.project, job.name, { ...keys, schedule: text, zone: text && zone, runtime });
  }

  return (
    <ActionDialog
      title={`Schedule ${job.name}`}
      action="Save"
      run={save}
      onDone={() => toast.success("The schedule is saved")}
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
      <Field label="Memory for a run" help="Such as 512m or 2g. Raise it if a run says that it needs more.">
        <Input required value={memory} onChange={({ target }) => setMemory(target.value)} />
      </Field>
    </ActionDialog>
  );
}
