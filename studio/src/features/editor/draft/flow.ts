/** A number with its exact digits, which JavaScript's own would round or respell. */
export class Digits {
  constructor(readonly text: string) {}

  toString() {
    return this.text;
  }
}

export type Value = string | number | boolean | null | Digits | Value[] | Mapping;

/** A key whose value is undefined is left out. */
export interface Mapping {
  [key: string]: Value | undefined;
}

export interface Flow extends Mapping {
  /** By name. One that stands alone in the text is called "source". */
  sources: Record<string, Mapping>;
  steps: Mapping[];
  targets: Mapping[];
}

export const NO_FLOW: Flow = { sources: { source: {} }, steps: [], targets: [] };

export const firstSource = ({ sources }: Flow) => Object.values(sources)[0] ?? {};

export const isMapping = (value: Value | undefined): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Digits);

/** A single value stands for a list of one. */
export function listOf(value: Value | undefined): Value[] {
  if (value == null) return [];
  return Array.isArray(value) ? value : [value];
}

/** What text without quotes stands for in a flow. */
export function unquoted(text: string): Value {
  if (/^(~|null|Null|NULL)$/.test(text)) return null;
  if (/^(true|True|TRUE|false|False|FALSE)$/.test(text)) return text.toLowerCase() === "true";
  return /^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d{1,4})?$/.test(text) ? new Digits(text) : text;
}

/** A value on one line, for people. */
export function textOf(value: Value | undefined): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (!isMapping(value)) return value === undefined ? "" : String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${key} → ${textOf(inner)}`)
    .join(", ");
}

/** The list with an item moved to another index. */
export const moved = <T>(items: T[], from: number, to: number) =>
  items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1));
