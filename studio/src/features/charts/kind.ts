import type { LucideIcon } from "lucide-react";
import type { Column, Dataset } from "./data";
import type { Look } from "./look";

/** What a column is wanted as. This decides which are offered, and which is the default. */
export type Use =
  "measure" | "category" | "few" | "bands" | "sequence" | "words" | "longitude" | "latitude" | "region";

/** A place in a chart that columns fill. */
export interface Role {
  key: string;
  label: string;
  use: Use;
  /** What having no column means. Without it, one is needed. */
  none?: string;
  /** Whether a new chart leaves it empty. */
  blank?: boolean;
  /** For a list of columns: the least, how many a new chart has, and the most. */
  count?: [least: number, usual: number, most: number];
}

export type Setting = {
  key: string;
  label: string;
  /** The role that must have a column, or one of this kind, for the setting to matter. */
  needs?: [role: string, kind?: Column["kind"]];
} & ({ options: readonly string[] } | { range: [least: number, usual: number, most: number] });

export type Cell = string | number | null;

/** The figures behind a chart. Tooltips and the export show these. */
export interface Figures {
  header: string[];
  rows: Cell[][];
}

/** An option of ECharts, or a part of one. */
export type Option = Record<string, unknown>;

export interface Drawing {
  title: string;
  /** A data item's `row` is its index in the figures. One that has none may have a `tip` of labels and values. */
  option: Option;
  figures: Figures;
  /** The names in the legend. */
  legend?: string[];
  /** Whether a click on the legend does nothing, where it would hide a series. */
  fixedLegend?: boolean;
  credit?: string;
}

export interface Size {
  width: number;
  height: number;
}

/** What a chart is drawn from. */
export interface Input {
  data: Dataset;
  look: Look;
  size: Size;
  one: (role: string) => Column;
  maybe: (role: string) => Column | undefined;
  many: (role: string) => Column[];
  choice: (setting: string) => string;
  amount: (setting: string) => number;
  /** Tells the reader of what the chart leaves out. */
  note: (text: string) => void;
}

export interface ChartKind {
  type: string;
  label: string;
  icon: LucideIcon;
  roles: Role[];
  settings?: Setting[];
  draw: (input: Input) => Drawing | Promise<Drawing>;
}

/** The data does not suit the chart. The message says what to do. */
export class Unfit extends Error {}
