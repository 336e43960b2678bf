import { BookOpen, LogIn, LogOut, Rows3, Sigma, Table2 } from "lucide-react";
import type { Schemas } from "@/api/client";

/** The kinds of block, in the order of the palette. */
export const KINDS = {
  source: { icon: LogIn, help: "Where the rows come from" },
  row: { icon: Rows3, help: "Works on one row at a time" },
  table: { icon: Table2, help: "Looks across rows" },
  aggregate: { icon: Sigma, help: "Sums up groups of rows" },
  reference: { icon: BookOpen, help: "Reads a dataset" },
  target: { icon: LogOut, help: "Where the rows go" },
};

export type Kind = keyof typeof KINDS;

const BY_CATEGORY: Record<string, Kind> = { rows: "table", aggregate: "aggregate", reference: "reference" };

export const kindOf = (form: Schemas["Form"] | undefined): Kind =>
  form?.op === "pivot" || form?.op === "route" ? "table" : (BY_CATEGORY[form?.category ?? ""] ?? "row");

export const takesDataset = (form: Schemas["Form"] | undefined) =>
  form?.fields.some(({ name }) => name === "dataset") ?? false;
