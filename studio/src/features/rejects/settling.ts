import { http, rawBody, type Schemas, unwrap } from "@/api/client";
import { formatCount } from "@/ui";

export type Group = Schemas["RejectGroup"];
export type Settlement = Schemas["SettlementReport"];

/** Rejects as a list showed them: those of these groups that have not come or changed since. */
export interface Shown {
  as_of: string;
  group?: string[];
  origin?: string[];
}

export const shownIn = (asOf: string, groups: Group[]): Shown => ({
  as_of: asOf,
  group: groups.map(({ id }) => id),
});

/** With nothing chosen, it means all that are open. */
export const settle = (name: string, how: "replay" | "discard", query?: Shown | { step: string }) =>
  unwrap(http.POST(`/api/flows/{name}/rejects/${how}`, { params: { path: { name }, query } }));

export const correct = (name: string, lines: string | Blob, query?: Shown) =>
  unwrap(
    http.POST("/api/flows/{name}/rejects/corrections", {
      params: { path: { name }, query },
      ...rawBody(lines, "application/x-ndjson"),
    }),
  );

const ENDS: [keyof Settlement, string][] = [
  ["out", "written"],
  ["filtered", "filtered out"],
  ["superseded", "outdated by newer records"],
  ["discarded", "discarded"],
  ["rejected", "rejected again"],
  ["skipped", "no longer open"],
];

export function summaryOf(report: Settlement) {
  const said = ENDS.filter(([end]) => report[end] > 0).map(
    ([end, words]) => `${formatCount(report[end])} ${words}`,
  );
  return said.length === 0 ? "None of these was still open." : `${said.join(", ")}.`;
}
