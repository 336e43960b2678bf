import type { Column, Dataset } from "./data";
import type { ChartKind, Role, Use } from "./kind";

/** A chart as it is saved with a draft. */
export interface ChartSpec {
  format: 1;
  type: string;
  columns: Record<string, string[]>;
  settings: Record<string, string | number>;
  title?: string;
  xTitle?: string;
  yTitle?: string;
  colors?: string[];
}

const named = (words: string) => new RegExp(`(^|[^a-z])(${words})$`, "i");
const CALENDAR = named("year|quarter|month|week|day|hour");
const LABELLING = named("id|no|number|key|code|zip|time|minute|lat|latitude|lon|lng|longitude");
const LONGITUDE = named("lon|lng|long|longitude");
const LATITUDE = named("lat|latitude");
const REGION = named("(country|state|nation)([_ ]?(code|name))?");

const isNumber = ({ kind }: Column) => kind === "number";
const isText = ({ kind }: Column) => kind === "text";

/** How well a column serves. At 0 it is offered but never the default, and below that not offered. */
const FITNESS: Record<Use, (column: Column) => number> = {
  measure: (column) => {
    if (!isNumber(column)) return -1;
    if (column.distinct < 2) return 0.5;
    return CALENDAR.test(column.name) || LABELLING.test(column.name) ? 1 : column.distinct > 12 ? 3 : 2;
  },
  category: (column) => {
    if (column.distinct < 2) return 0.1;
    if (!isText(column)) return column.distinct <= 31 ? 2 : 1;
    return column.distinct <= 30 ? 4 + column.distinct / 100 : column.distinct <= 300 ? 3 : 0.5;
  },
  few: (column) => {
    if (column.distinct < 2) return 0;
    if (isText(column)) return (column.distinct <= 30 ? 2 : 0) + 1 / column.distinct;
    return column.distinct <= 12 ? 1 + 1 / column.distinct : 0;
  },
  bands: (column) => {
    if (!isNumber(column)) return 0.5;
    return /(^|[^a-z])age/i.test(column.name) ? 3 : column.distinct >= 8 && column.distinct <= 120 ? 2 : 1;
  },
  sequence: (column) => {
    if (column.distinct < 2 || isText(column)) return 0.5;
    return column.kind === "time" ? 3 : CALENDAR.test(column.name) ? 2 : 1;
  },
  words: (column) =>
    isText(column) ? (column.distinct * 2 <= column.texts.length ? 2 : 1) + wordiness(column) : 0.5,
  longitude: (column) => (isNumber(column) ? Number(LONGITUDE.test(column.name)) : -1),
  latitude: (column) => (isNumber(column) ? Number(LATITUDE.test(column.name)) : -1),
  region: (column) => (isText(column) ? Number(REGION.test(column.name)) : -1),
};

/** Prose comes first, then columns with enough values to fill a cloud. */
function wordiness({ texts, distinct }: Column): number {
  const isProse = texts.slice(0, 50).filter((text) => (text?.split(" ").length ?? 0) > 3).length > 25;
  return (isProse ? 2 : 0) + Math.min(distinct, 300 ** 2 / (distinct || 1)) / 301;
}

export const offeredFor = (role: Role, data: Dataset) =>
  data.columns.filter((column) => FITNESS[role.use](column) >= 0);

/** The columns that serve, the best first. */
export const bestFor = (use: Use, data: Dataset) =>
  data.columns
    .map((column) => ({ column, fitness: FITNESS[use](column) }))
    .filter(({ fitness }) => fitness > 0)
    .sort((a, b) => b.fitness - a.fitness)
    .map(({ column }) => column.name);

/** A chart with the columns that suit it best. Those of an earlier chart stay where they fit. */
export function newChart(kind: ChartKind, data: Dataset, earlier?: ChartSpec): ChartSpec {
  const columns: ChartSpec["columns"] = {};
  for (const role of kind.roles) {
    const kept = earlier?.columns[role.key]?.filter((name) =>
      offeredFor(role, data).some((each) => each.name === name),
    );
    if (kept && kept.length >= (role.count?.[0] ?? 1))
      columns[role.key] = kept.slice(0, role.count?.[2] ?? 1);
  }
  for (const role of kind.roles) {
    const taken = Object.values(columns).flat();
    const best = role.blank ? [] : bestFor(role.use, data);
    const free = best.filter((name) => !taken.includes(name));
    const wanted = free.length > 0 || role.none ? free : best;
    columns[role.key] ??= wanted.slice(0, role.count?.[1] ?? 1);
  }
  return {
    format: 1,
    type: kind.type,
    columns,
    settings: {},
    title: earlier?.title,
    colors: earlier?.colors,
  };
}

const PREFIX = "chart:";

/** Each chart has a key of its own, so that two people's charts never clash. Keys sort by age. */
export const newChartId = () => Date.now().toString(36);
export const keyOf = (id: string) => PREFIX + id;

export const chartsIn = (extras: Record<string, unknown>) =>
  Object.entries(extras)
    .map(([key, value]) => ({ key, id: key.slice(PREFIX.length), spec: value as ChartSpec }))
    .filter(({ key, spec }) => key.startsWith(PREFIX) && spec?.format === 1 && spec.columns && spec.settings)
    .sort((a, b) => a.id.localeCompare(b.id));
