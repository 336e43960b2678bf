declare global {
  interface JSON {
    rawJSON(text: string): unknown;
    isRawJSON(value: unknown): boolean;
  }
}

/** A line of a list of rejects. A flow's has an origin, and a run's a row. */
export interface Reject {
  origin?: string;
  source?: string;
  file?: string;
  row?: unknown;
  step: string;
  column: string | null;
  reason: string;
  value?: string | null;
  record: unknown;
}

/** Parses JSON so that `JSON.stringify` gives every number back with the digits that it had. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text, (_key, value: unknown, context?: { source: string }) =>
    typeof value === "number" ? JSON.rawJSON(context?.source ?? "") : value,
  );

/** Text that is not JSON, such as a record that was cut short, stays text. */
export function parseOrKeep(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return text;
  }
}

export const readRejects = (lines: string | undefined) =>
  (lines ?? "")
    .split("\n")
    .filter(Boolean)
    .map((line) => parseExactly(line) as Reject);

/** A record's fields, or null for one that could not be read. */
export const fieldsOf = (record: unknown) =>
  typeof record === "object" && record !== null && !Array.isArray(record) && !JSON.isRawJSON(record)
    ? Object.entries(record as Record<string, unknown>)
    : null;

export const shown = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
