import { range, shuffler } from "d3-array";
import { randomLcg } from "d3-random";

export interface Column {
  name: string;
  kind: "number" | "time" | "text";
  texts: (string | null)[];
  /** A time is milliseconds since 1970. Empty for text. */
  numbers: (number | null)[];
  distinct: number;
}

/** Rows, held by column. */
export interface Dataset {
  size: number;
  columns: Column[];
}

export function datasetOf(columns: Omit<Column, "distinct">[]): Dataset {
  return {
    size: columns[0]?.texts.length ?? 0,
    columns: columns.map((column) => ({
      ...column,
      distinct: new Set(
        (column.kind === "text" ? column.texts : column.numbers).filter((value) => value !== null),
      ).size,
    })),
  };
}

/** The item at an index that is known to be there. */
export const at = <T>(items: ArrayLike<T>, index: number) => items[index] as T;

/** The number in a row that is known to have one. */
export const numberAt = (column: Column, row: number) => column.numbers[row] as number;

/** A column's numbers in these rows, or in all, without the missing ones. */
export const numbersOf = (column: Column, rows?: number[]) =>
  (rows ? rows.map((row) => column.numbers[row]) : column.numbers).filter((value) => value != null);

/** The rows that have a number in each of the columns. */
export const completeRows = (size: number, columns: Column[]) =>
  range(size).filter((row) => columns.every((column) => column.numbers[row] != null));

/** At most so many of the items, in their order, and the same ones each time. */
export function thinned<T>(items: T[], most: number): T[] {
  if (items.length <= most) return items;
  const kept = new Set(shuffler(randomLcg(1))(range(items.length)).slice(0, most));
  return items.filter((_, index) => kept.has(index));
}
