import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import { formatCount } from "@/ui";

export type Group = Schemas["RejectGroup"];
export type Settlement = Schemas["SettlementReport"];

export interface Choice {
  step?: string;
  column?: string;
  reason?: string;
  value?: string[];
  origin?: string[];
  all?: boolean;
}

// Values travel in the address, whose length servers limit.
const LONGEST_QUERY = 2500;

export const keyOf = ({ step, column, reason, value }: Group) =>
  JSON.stringify([step, column, reason, value]);

export const choiceOf = ({ step, column, reason, value }: Group): Choice => ({
  step,
  column: column ?? undefined,
  reason,
  value: value === null ? undefined : [value],
});

/** The groups in few requests. These go by value alone, so they are not for discarding. */
export function batched(groups: Group[]): Choice[] {
  const choices: Choice[] = [];
  for (const group of groups) {
    const { step, column, value } = choiceOf(group);
    const fits = (values: string[]) => encodeURIComponent(values.join("&value=")).length < LONGEST_QUERY;
    const batch = choices.find(
      (each) =>
        value &&
        each.value &&
        each.step === step &&
        each.column === column &&
        fits([...each.value, ...value]),
    );
    if (batch && value) batch.value?.push(...value);
    else choices.push(value ? { step, column, value } : choiceOf(group));
  }
  return choices;
}

export async function settle(name: string, how: "replay" | "discard", choices: Choice[]) {
  const reports: Settlement[] = [];
  for (const query of choices) {
    reports.push(
      await unwrap(http.POST(`/api/flows/{name}/rejects/${how}`, { params: { path: { name }, query } })),
    );
  }
  return reports;
}

export const correct = async (name: string, lines: string | Blob) => [
  await unwrap(
    http.POST("/api/flows/{name}/rejects/corrections", {
      params: { path: { name } },
      ...rawBody(lines, "application/x-ndjson"),
    }),
  ),
];

const ENDS: [keyof Settlement, string][] = [
  ["out", "written"],
  ["filtered", "filtered out"],
  ["superseded", "outdated by newer records"],
  ["discarded", "discarded"],
  ["rejected", "rejected again"],
  ["skipped", "no longer open"],
];

export function summaryOf(reports: Settlement[]) {
  const counts = ENDS.map(
    ([end, words]) => [reports.reduce((sum, each) => sum + each[end], 0), words] as const,
  );
  const said = counts
    .filter(([count]) => count > 0)
    .map(([count, words]) => `${formatCount(count)} ${words}`);
  return said.length === 0 ? "None of these was still open." : `${said.join(", ")}.`;
}
