import { diff3Merge } from "node-diff3";
import { readFlow } from "./yaml";

export interface Content {
  flow: string;
  extras: Record<string, unknown>;
}

export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

/** Two people's edits of one draft as one, or null where they changed the same thing. */
export function merge(base: Content, mine: Content, theirs: Content): Content | null {
  const flow = mergeText(base.flow, mine.flow, theirs.flow);
  const extras = { ...theirs.extras };
  for (const [key, value] of Object.entries(mine.extras)) {
    if (same(value, base.extras[key])) continue;
    if (!same(theirs.extras[key], base.extras[key]) && !same(theirs.extras[key], value)) return null;
    extras[key] = value;
  }
  return flow === null ? null : { flow, extras };
}

function mergeText(base: string, mine: string, theirs: string): string | null {
  if (mine === base || theirs === base) return mine === base ? theirs : mine;
  const lines: string[] = [];
  for (const { ok, conflict } of diff3Merge(mine.split("\n"), base.split("\n"), theirs.split("\n"))) {
    if (conflict?.o.length) return null;
    lines.push(...(ok ?? []));
    if (conflict) {
      // Both added lines at one place, as when each adds a step: theirs were there first.
      const shared = conflict.a.findIndex((line, index) => line !== conflict.b[index]);
      lines.push(...conflict.b, ...(shared < 0 ? [] : conflict.a.slice(shared)));
    }
  }
  const merged = lines.join("\n");
  return readFlow(merged) ? merged : null;
}
