import type { Cell, Figures } from "./kind";

// What a spreadsheet would run. A negative number is only a number.
const FORMULA = /^(?!-\d+(\.\d+)?$)([\t\r\n]|\s*[=+\-@＝＋－＠])/;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvOf = ({ header, rows }: Figures) =>
  [header, ...rows].map((row) => `${row.map(field).join(",")}\n`).join("");
