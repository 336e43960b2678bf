import type { Feature, FeatureCollection } from "geojson";
import { feature } from "topojson-client";
import type { Topology } from "topojson-specification";

export interface Outlines {
  areas: Feature[];
  /** The area that a name or a code stands for. */
  find: (text: string) => Feature | undefined;
  credit: string;
}

const fold = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

function outlines(
  json: string,
  layer: string,
  credit: string,
  aliases: (area: Feature) => string[],
): Outlines {
  const topology = JSON.parse(json) as Topology;
  const { features: areas } = feature(topology, layer) as unknown as FeatureCollection;
  // A territory can share its country's number, so the first of a name wins and own names come first.
  const names = [
    ...areas.map((area) => [String(area.properties?.name), area] as const),
    ...areas.flatMap((area) => aliases(area).map((name) => [name, area] as const)),
  ];
  const byName = new Map(names.map(([name, area]) => [fold(name), area] as const).reverse());
  return { areas, credit, find: (text) => byName.get(fold(text)) };
}

async function world(): Promise<Outlines> {
  const [shapes, codes, english] = await Promise.all([
    import("world-atlas/countries-50m.json?raw"),
    import("i18n-iso-countries/codes.json"),
    import("i18n-iso-countries/langs/en.json"),
  ]);
  const names: Record<string, string | string[]> = english.default.countries;
  return outlines(shapes.default, "countries", "Outlines: Natural Earth", ({ id }) => {
    const [two = "", three = ""] = codes.default.find((each) => each[2] === id) ?? [];
    return two ? [two, three, names[two] ?? []].flat() : [];
  });
}

/** Postal codes, each at the index of its state's FIPS number. */
const POSTAL =
  "- AL AK - AZ AR CA - CO CT DE DC FL GA - HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA - RI SC SD TN TX UT VT VA - WA WV WI WY".split(
    " ",
  );

async function states(): Promise<Outlines> {
  const shapes = await import("us-atlas/states-10m.json?raw");
  const all = outlines(shapes.default, "states", "Outlines: US Census Bureau", ({ id }) =>
    POSTAL.slice(Number(id), Number(id) + 1),
  );
  // The projection has no place for the territories.
  const areas = all.areas.filter(({ id }) => Number(id) < POSTAL.length);
  return { ...all, areas, find: (text) => [all.find(text)].find((area) => area && areas.includes(area)) };
}

const LOADERS = { world, "United States": states };
const loaded = new Map<Atlas, Outlines>();

export type Atlas = keyof typeof LOADERS;

export async function outlinesOf(atlas: Atlas): Promise<Outlines> {
  const known = loaded.get(atlas) ?? (await LOADERS[atlas]());
  loaded.set(atlas, known);
  return known;
}
