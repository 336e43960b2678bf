import type { Column, Dataset } from "./data";
import {
  type ChartKind,
  type Drawing,
  type Input,
  type Option,
  type Role,
  type Setting,
  type Size,
  Unfit,
} from "./kind";
import { FONT, type Look, lookOf } from "./look";
import { type ChartSpec, offeredFor } from "./spec";

/** A drawing with its title, legend and notes in place. */
export interface Picture extends Drawing {
  notes: string[];
  size: Size;
  look: Look;
}

export function valueOf(setting: Setting, spec: ChartSpec): string | number {
  const saved = spec.settings[setting.key];
  if ("options" in setting)
    return setting.options.find((option) => option === saved) ?? String(setting.options[0]);
  const [least, usual, most] = setting.range;
  return typeof saved === "number" ? Math.max(least, Math.min(most, saved)) : usual;
}

function columnsFor(role: Role, spec: ChartSpec, data: Dataset): Column[] {
  const offered = offeredFor(role, data);
  const columns = (spec.columns[role.key] ?? []).map((name) => {
    const column = offered.find((each) => each.name === name);
    if (column) return column;
    throw new Unfit(
      data.columns.some((each) => each.name === name)
        ? `The column ${name} has the wrong type for “${role.label}” here. Convert it, or choose another.`
        : `There is no column ${name} at this step. Choose another for “${role.label}”.`,
    );
  });
  const least = role.count?.[0] ?? (role.none ? 0 : 1);
  if (columns.length >= least) return columns;
  const wanted = least === 1 ? "a column" : `at least ${least} columns`;
  throw new Unfit(
    offered.length < least
      ? `“${role.label}” needs ${wanted} of numbers. Convert text to numbers with a step, or choose another chart.`
      : `Choose ${wanted} for “${role.label}”.`,
  );
}

/** Anyone who edits the draft can set colours, and they end up in the attributes of an SVG file. */
export const colorsOf = ({ colors }: ChartSpec) =>
  colors?.length && colors.every((color) => /^#[0-9a-f]{6}$/i.test(color)) ? colors : undefined;

export async function draw(kind: ChartKind, spec: ChartSpec, data: Dataset, size: Size, isSample = false) {
  const look = lookOf(colorsOf(spec));
  if (data.size === 0)
    throw new Unfit("There are no rows at this step. Take another sample, or go to an earlier step.");
  const columns = new Map(kind.roles.map((role) => [role.key, columnsFor(role, spec, data)]));
  const settings = new Map(kind.settings?.map((setting) => [setting.key, valueOf(setting, spec)]));
  const notes = isSample ? ["From a sample."] : [];
  const input: Input = {
    data,
    look,
    size,
    one: (role) => columns.get(role)?.[0] as Column,
    maybe: (role) => columns.get(role)?.[0],
    many: (role) => columns.get(role) ?? [],
    choice: (key) => String(settings.get(key)),
    amount: (key) => Number(settings.get(key)),
    note: (text) => notes.push(text),
  };
  const drawing = await kind.draw(input);
  if (drawing.figures.rows.length === 0)
    throw new Unfit("No row has values in these columns. Choose others.");
  const option = { ...drawing.option };
  for (const [axis, name] of [
    ["xAxis", spec.xTitle],
    ["yAxis", spec.yTitle],
  ] as const) {
    const axes = [option[axis] ?? []].flat() as Option[];
    if (name && axes[0]?.name) option[axis] = axes.with(0, { ...axes[0], name });
  }
  return finish({ ...drawing, option, title: spec.title || drawing.title }, notes, size, look);
}

/** Adds what all charts have. */
export function finish(drawing: Drawing, notes: string[], size: Size, look: Look): Picture {
  const small = { color: look.muted, fontSize: 11, width: size.width - 40, overflow: "truncate" };
  const titles = [
    {
      text: drawing.title,
      subtext: notes.join(" "),
      left: 16,
      top: 12,
      itemGap: 8,
      textStyle: { ...small, color: look.text, fontSize: 15, fontWeight: 600 },
      subtextStyle: small,
    },
    drawing.credit && {
      text: drawing.credit,
      right: 8,
      bottom: 4,
      textStyle: { ...small, fontSize: 10, fontWeight: 400 },
    },
  ];
  const option = {
    animation: false,
    useUTC: true,
    color: look.colors,
    backgroundColor: look.surface,
    textStyle: { fontFamily: FONT, color: look.text },
    title: titles.filter(Boolean),
    legend: {
      show: (drawing.legend?.length ?? 0) > 1,
      data: drawing.legend ?? [],
      type: "scroll",
      selectedMode: !drawing.fixedLegend,
      bottom: 14,
      left: "center",
      icon: "roundRect",
      itemWidth: 10,
      itemHeight: 10,
      itemGap: 16,
      itemStyle: { opacity: 1, borderWidth: 0 },
      formatter: (name: string) => shortened(name),
      textStyle: { color: look.text },
      pageTextStyle: { color: look.muted },
      pageIconColor: look.muted,
      inactiveColor: look.rule,
    },
    ...drawing.option,
  };
  return { ...drawing, option: guarded(option), notes, size, look };
}

export function shortened(text: string, most = 24): string {
  const signs = [...text.replace(/\s+/g, " ")];
  return guarded(signs.length > most ? `${signs.slice(0, most - 1).join("")}…` : signs.join(""));
}

const INHERITED = new RegExp(Object.getOwnPropertyNames(Object.prototype).join("|"), "g");

/**
 * ECharts uses texts as keys of plain objects, where `__proto__` would change every object on the
 * page. An invisible word joiner makes such a text an ordinary key.
 */
function guarded<T>(value: T): T {
  if (typeof value === "string")
    return value.replace(INHERITED, (name) => `${name[0]}\u2060${name.slice(1)}`) as T;
  if (Array.isArray(value)) return value.map(guarded) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, guarded(inner)])) as T;
}
