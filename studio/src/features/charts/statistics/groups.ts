import { bisectRight, extent, group, range } from "d3-array";
import {
  type TimeInterval,
  utcDay,
  utcHour,
  utcMinute,
  utcMonday,
  utcMonth,
  utcSecond,
  utcYear,
} from "d3-time";
import { at, type Column, numberAt, numbersOf } from "../data";
import { boundsOf } from "./summaries";

/** Rows that go together. */
export interface Group {
  label: string;
  rows: number[];
  /** Its place on a line, if it has one. */
  position?: number;
  /** Whether it stands for missing values, or for the values that found no room. */
  rest?: boolean;
}

export const MISSING = "(missing)";

export const labelOf = (text: string | null | undefined) =>
  text == null ? MISSING : text.trim() === "" ? "(blank)" : text;

const everyRow = (column: Column) => range(column.texts.length);

/**
 * Every one of the rows in one of about so many groups. Text goes by frequency, with the rarest
 * together. Numbers and times go in order, in ranges if there are too many.
 */
export function groupsOf(column: Column, most: number, rows = everyRow(column)): Group[] {
  const values = column.kind === "text" ? column.texts : column.numbers;
  const present = rows.filter((row) => values[row] != null);
  const absent = rows.filter((row) => values[row] == null);
  const groups = column.kind === "text" ? commonest(column, most, present) : stretches(column, most, present);
  return absent.length > 0 ? [...groups, { label: MISSING, rows: absent, rest: true }] : groups;
}

function commonest(column: Column, most: number, rows: number[]): Group[] {
  const all = [...group(rows, (row) => column.texts[row])]
    .map(([text, own]) => ({ label: labelOf(text), rows: own }))
    .sort((a, b) => b.rows.length - a.rows.length);
  if (all.length <= most) return all;
  const rare = all.splice(most - 1);
  return [...all, { label: `(${rare.length} others)`, rows: rare.flatMap((each) => each.rows), rest: true }];
}

function stretches(column: Column, most: number, rows: number[]): Group[] {
  const exact = [...group(rows, (row) => numberAt(column, row))].sort(([a], [b]) => a - b);
  if (exact.length <= most) {
    return exact.map(([position, own]) => ({
      label: labelOf(column.texts[at(own, 0)]),
      rows: own,
      position,
    }));
  }
  if (column.kind === "time") return periodsOf(column, "second", most, rows).groups;
  // Round bounds can give half as many bins again as were asked for.
  return binsOf(column, boundsOf(numbersOf(column, rows), most / 1.5), rows);
}

export function binsOf(column: Column, bounds: number[], rows = everyRow(column)): Group[] {
  const bins = bounds.slice(1).map((to, index): Group => {
    const from = at(bounds, index);
    return { label: `${from} to <${to}`, rows: [], position: from / 2 + to / 2 };
  });
  for (const row of rows) {
    const value = column.numbers[row];
    if (value != null) bins[bisectRight(bounds, value) - 1]?.rows.push(row);
  }
  return bins;
}

/** Each with how much of an ISO time names one. */
const UNITS = {
  second: [utcSecond, 19],
  minute: [utcMinute, 16],
  hour: [utcHour, 16],
  day: [utcDay, 10],
  week: [utcMonday, 10],
  month: [utcMonth, 7],
  year: [utcYear, 4],
} satisfies Record<string, [TimeInterval, number]>;

export type Unit = keyof typeof UNITS;

export const UNIT_NAMES = Object.keys(UNITS) as Unit[];

/** Every period from the first time to the last, in the finest unit from this one on that gives few enough. */
export function periodsOf(column: Column, finest: Unit, most: number, rows = everyRow(column)) {
  const timed = rows.filter((row) => column.numbers[row] != null);
  const [first = 0, last = 0] = extent(timed, (row) => numberAt(column, row));
  const dates = timed.every((row) => numberAt(column, row) % 86_400_000 === 0);
  const unit =
    UNIT_NAMES.slice(Math.max(UNIT_NAMES.indexOf(finest), dates ? UNIT_NAMES.indexOf("day") : 0)).find(
      (name) => UNITS[name][0].count(new Date(first), new Date(last)) < most,
    ) ?? "year";
  const [interval, digits] = UNITS[unit];
  const byStart = group(timed, (row) => +interval.floor(new Date(numberAt(column, row))));
  const starts =
    interval.count(new Date(first), new Date(last)) < most
      ? interval.range(interval.floor(new Date(first)), new Date(last + 1)).map(Number)
      : [...byStart.keys()].filter(Number.isFinite).sort((a, b) => a - b);
  const groups = starts.map((position): Group => ({
    label: new Date(position).toISOString().slice(0, digits).replace("T", " "),
    rows: byStart.get(position) ?? [],
    position,
  }));
  return { unit, groups };
}

/** For each outer group, its rows in each inner group. */
export function crossed(outer: Group[], inner: Group[]): number[][][] {
  const places = new Map(inner.flatMap(({ rows }, index) => rows.map((row) => [row, index] as const)));
  return outer.map(({ rows }) => {
    const cells = inner.map((): number[] => []);
    for (const row of rows) cells[places.get(row) ?? -1]?.push(row);
    return cells;
  });
}
