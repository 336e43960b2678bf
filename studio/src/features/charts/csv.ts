import type { Cell, Figures } from "./kind";

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run such a text as a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvOf = ({ header, rows }: Figures) =>
  [header, ...rows].map((row) => `${row.map(field).join(",")}\n`).join("");
