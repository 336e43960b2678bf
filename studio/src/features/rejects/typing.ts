import type { Schemas } from "@/api/client";
import { parseOrKeep } from "./lines";

export const TYPES = {
  text: "Text",
  number: "Number",
  boolean: "True or false",
  json: "List or object",
  missing: "Missing",
  absent: "Left out",
};

export type Type = keyof typeof TYPES;

/** What is known of a field before anything is typed into it. */
export interface Known {
  old: unknown;
  /** What the field mostly holds in the source's other records. */
  usual: Schemas["SourceField"]["holds"] | undefined;
  /** Why the record was rejected, if it was for this field. */
  reason: string | null;
}

export function typeOf(value: unknown): Type {
  if (value === undefined) return "absent";
  if (value === null) return "missing";
  if (typeof value === "string") return "text";
  if (typeof value === "boolean") return "boolean";
  return JSON.isRawJSON(value) ? "number" : "json";
}

/** The type that a text is most likely meant to have: that of the field in other records. */
export function likelyType(text: string, { old, usual, reason }: Known): Type {
  const was = typeOf(old);
  if (text === "") return was === "text" || was === "absent" ? was : "missing";
  const spelt = typeOf(parseOrKeep(text));
  if (spelt === "missing" || spelt === "text" || usual === "digits") return "text";
  if (spelt === usual || spelt === was) return spelt;
  if (spelt === "number" && /\b(number|integer|decimal)s?\b/.test(reason ?? "")) return spelt;
  return was === "text" || usual === "text" ? "text" : spelt;
}

export function valueOf(text: string, type: Type): unknown {
  if (type === "absent") return undefined;
  if (type === "missing") return null;
  return type === "text" ? text : parseOrKeep(text);
}

const EXAMPLES: Partial<Record<Type, string>> = {
  number: "Write a number, such as 5 or 12.50",
  boolean: "Write true or false",
  json: 'Write JSON, such as [1, 2] or {"a": 1}',
};

export const faultOf = (text: string, type: Type) =>
  typeOf(valueOf(text, type)) === type ? null : (EXAMPLES[type] ?? null);

/** A text box turns every kind of line break into one. This takes an edit and keeps the others. */
export function keepingBreaks(before: string, edited: string): string {
  const pieces = before.match(/\r\n|[^]/g) ?? [];
  const seen = pieces.map((piece) => (piece.startsWith("\r") ? "\n" : piece));
  const most = Math.min(seen.length, edited.length);
  let start = 0;
  while (start < most && seen[start] === edited[start]) start++;
  let end = 0;
  while (end < most - start && seen.at(-1 - end) === edited.at(-1 - end)) end++;
  const typed = edited
    .slice(start, edited.length - end)
    .replaceAll("\n", /\r\n?|\n/.exec(before)?.[0] ?? "\n");
  return pieces.slice(0, start).join("") + typed + pieces.slice(pieces.length - end).join("");
}
