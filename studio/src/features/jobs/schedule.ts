export const DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

export const REPEATS = {
  never: "Only when started by hand",
  hourly: "Every hour",
  daily: "Every day",
  weekdays: "Monday to Friday",
  weekly: "Every week",
  once: "Once",
  cron: "By a cron expression",
};

/** A schedule as a form holds it. The server alone says what it means, and when it is next due. */
export interface Schedule {
  repeat: keyof typeof REPEATS;
  time: string;
  day: number;
  moment: string;
  cron: string;
}

export function readSchedule(text: string | null): Schedule {
  const blank = { time: "06:00", day: 1, moment: "", cron: text ?? "" };
  if (text === null) return { ...blank, repeat: "never" };
  if (text === "0 * * * *") return { ...blank, repeat: "hourly" };
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(text)) return { ...blank, repeat: "once", moment: text, cron: "" };
  const [, minute, hour, days] = /^(\d\d?) (\d\d?) \* \* (\*|1-5|[0-6])$/.exec(text) ?? [];
  if (!minute || !hour) return { ...blank, repeat: "cron" };
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (days === "*" || days === "1-5") return { ...blank, time, repeat: days === "*" ? "daily" : "weekdays" };
  return { ...blank, time, repeat: "weekly", day: Number(days) };
}

export function writeSchedule({ repeat, time, day, moment, cron }: Schedule): string | undefined {
  const at = time.split(":").map(Number).reverse().join(" ");
  return {
    never: undefined,
    hourly: "0 * * * *",
    daily: `${at} * * *`,
    weekdays: `${at} * * 1-5`,
    weekly: `${at} * * ${day}`,
    once: moment,
    cron: cron.trim(),
  }[repeat];
}

export function scheduleInWords({ schedule, zone }: { schedule: string | null; zone: string }): string {
  const { repeat, time, day, moment, cron } = readSchedule(schedule);
  return {
    never: "No schedule",
    hourly: REPEATS.hourly,
    daily: `${REPEATS.daily} at ${time} (${zone})`,
    weekdays: `${REPEATS.weekdays} at ${time} (${zone})`,
    weekly: `Every ${DAYS[day]} at ${time} (${zone})`,
    once: `Once, on ${moment.replace("T", " at ")} (${zone})`,
    cron: `${cron} (${zone})`,
  }[repeat];
}
