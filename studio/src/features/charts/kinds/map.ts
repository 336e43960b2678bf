import { extent, group, groups, max, range } from "d3-array";
import { geoAlbersUsa, geoEqualEarth, geoPath, type GeoProjection } from "d3-geo";
import type { Feature } from "geojson";
import { Map as MapIcon } from "lucide-react";
import { plural } from "@/ui/format";
import { at, type Column, numberAt } from "../data";
import { type ChartKind, type Drawing, type Input, Unfit } from "../kind";
import { type Atlas, outlinesOf } from "./outlines";
import {
  AGGREGATION,
  by,
  chosenMeasure,
  COUNT_OR_VALUE,
  drawnRows,
  frameOf,
  mix,
  rampOf,
  scaleOf,
  shade,
  type Shape,
  shapes,
} from "./parts";

const MOST_PLACES = 3000;

/** The outlines that the user chose, or else those that hold more of the rows. */
function atlasOf(input: Input, inStates: number, inWorld: number): Atlas {
  const chosen = input.choice("outlines");
  if (chosen !== "automatic") return chosen as Atlas;
  return inStates > 0 && inStates >= 0.95 * inWorld ? "United States" : "world";
}

/** A projection that fills the chart with the atlas, or with the part of the world that has the places. */
function projectionOf(input: Input, atlas: Atlas, areas: Feature[], places: number[][] = []): GeoProjection {
  const { left, top, width, height } = frameOf(input.size, true);
  const room: [[number, number], [number, number]] = [
    [left, top],
    [left + width, top + height],
  ];
  const whole = { type: "FeatureCollection", features: areas.filter(({ id }) => id !== "010") } as const;
  if (atlas === "United States") return geoAlbersUsa().fitExtent(room, whole);
  const [[west = -180, east = 180], [south = -90, north = 90]] = [
    extent(places, (place) => place[0]),
    extent(places, (place) => place[1]),
  ];
  if (east - west > 150) return geoEqualEarth().fitExtent(room, whole).clipExtent(room);
  const margin = Math.max(2, (east - west) / 8);
  const coordinates = [west - margin, (west + east) / 2, east + margin].flatMap((x) =>
    [Math.max(-90, south - margin), Math.min(90, north + margin)].map((y) => [x, y]),
  );
  return geoEqualEarth()
    .rotate([-(west + east) / 2, 0])
    .fitExtent(room, { type: "MultiPoint", coordinates })
    .clipExtent(room);
}

function outline(
  input: Input,
  projection: GeoProjection,
  area: Feature,
  fill?: string,
  row?: number,
): Shape[] {
  const { look } = input;
  const pathData = geoPath(projection).digits(1)(area);
  const style = { fill: fill ?? mix(look.surface, look.rest, 0.3), stroke: look.surface, lineWidth: 0.7 };
  return pathData
    ? [{ row, element: { type: "path", shape: { pathData }, style, silent: row === undefined } }]
    : [];
}

async function regions(input: Input, column: Column): Promise<Drawing> {
  const { look } = input;
  const [world, states] = await Promise.all([outlinesOf("world"), outlinesOf("United States")]);
  const texts = [...group(range(input.data.size), (row) => column.texts[row] ?? "")];
  const known = (outlines: typeof world) => texts.filter(([text]) => outlines.find(text)).length;
  // Many codes, such as CA and DE, stand for both a country and a state.
  const atlas = atlasOf(input, /country|nation/i.test(column.name) ? 0 : known(states), known(world));
  const { areas, find, credit } = atlas === "world" ? world : states;
  const byArea = group(texts, ([text]) => find(text));
  const unknown = byArea.get(undefined) ?? [];
  if (unknown.length === texts.length) {
    throw new Unfit(
      `No value of ${column.name} names a country or a US state. Choose another column, or a longitude and a latitude.`,
    );
  }
  if (unknown.length > 0) {
    const examples = unknown
      .slice(0, 3)
      .map(([text]) => text || "a missing value")
      .join(", ");
    input.note(
      `Without ${plural(unknown.flatMap(([, rows]) => rows).length, "row")} that name no region here, such as ${examples}.`,
    );
  }
  const measure = chosenMeasure(input);
  const filled = areas.flatMap((area) => {
    const rows = byArea.get(area)?.flatMap(([, own]) => own);
    const value = rows ? measure.of(rows) : null;
    return value === null ? [] : [{ area, value }];
  });
  const [low = 0, high = 0] = extent(filled, ({ value }) => value);
  const ramp = rampOf(look).with(0, mix(look.surface, look.color(0), 0.35));
  const projection = projectionOf(input, atlas, areas);
  const drawn = areas.flatMap((area) => {
    const row = filled.findIndex((each) => each.area === area);
    return row < 0
      ? outline(input, projection, area)
      : outline(
          input,
          projection,
          area,
          shade(ramp, high > low ? (at(filled, row).value - low) / (high - low) : 0.5),
          row,
        );
  });
  return {
    title: measure.name + by(column),
    credit,
    figures: {
      header: [column.name, measure.name],
      rows: filled.map(({ area, value }) => [String(area.properties?.name), value]),
    },
    option: { series: shapes(drawn), visualMap: { ...scaleOf(look, ramp, low, high), show: high > low } },
  };
}

async function points(input: Input, longitude: Column, latitude: Column): Promise<Drawing> {
  const { look } = input;
  const measure = chosenMeasure(input);
  const all = groups(
    drawnRows(input, [longitude, latitude]),
    (row) => `${numberAt(longitude, row)} ${numberAt(latitude, row)}`,
  ).map(([, rows]) => ({
    place: [numberAt(longitude, at(rows, 0)), numberAt(latitude, at(rows, 0))] as [number, number],
    value: measure.of(rows),
  }));
  const real = all.filter(({ place: [x, y] }) => Math.abs(x) <= 180 && Math.abs(y) <= 90);
  if (real.length === 0)
    throw new Unfit("No row has a longitude within ±180 and a latitude within ±90. Check the two columns.");
  const usa = geoAlbersUsa();
  const atlas = atlasOf(input, real.filter(({ place }) => usa(place)).length, real.length);
  const { areas, credit } = await outlinesOf(atlas);
  const projection = projectionOf(
    input,
    atlas,
    areas,
    real.map(({ place }) => place),
  );
  const inside = real
    .filter(({ place }) => projection(place))
    .sort((a, b) => Math.abs(b.value ?? 0) - Math.abs(a.value ?? 0));
  const shown = inside.slice(0, MOST_PLACES);
  if (inside.length < all.length)
    input.note(`Without ${plural(all.length - inside.length, "place")} off this map.`);
  if (shown.length < inside.length) input.note(`The largest ${plural(shown.length, "place")}.`);
  const largest = max(shown, ({ value }) => Math.abs(value ?? 0)) || 1;
  const radius = Math.max(3, Math.min(18, 160 / Math.sqrt(shown.length)));
  if (shown.some(({ value }) => (value ?? 0) < 0)) input.note("The second colour is below zero.");
  const discs = shown.map(({ place, value }, row): Shape => {
    const [cx, cy] = projection(place) ?? [];
    const r = Math.max(2, radius * Math.sqrt(Math.abs(value ?? 0) / largest));
    const fill = value === null ? look.rest : look.color(value < 0 ? 1 : 0);
    return {
      row,
      element: {
        type: "circle",
        shape: { cx, cy, r },
        style: { fill, opacity: 0.72, stroke: look.surface, lineWidth: 0.7 },
      },
    };
  });
  return {
    title: `${measure.name} by place`,
    credit,
    figures: {
      header: [longitude.name, latitude.name, measure.name],
      rows: shown.map(({ place, value }) => [...place, value]),
    },
    option: { series: shapes([...areas.flatMap((area) => outline(input, projection, area)), ...discs]) },
  };
}

export const map: ChartKind = {
  type: "map",
  label: "Map",
  icon: MapIcon,
  roles: [
    { key: "region", label: "Country or US state", use: "region", none: "None: use coordinates" },
    { key: "longitude", label: "Longitude", use: "longitude", none: "None" },
    { key: "latitude", label: "Latitude", use: "latitude", none: "None" },
    COUNT_OR_VALUE,
  ],
  settings: [
    AGGREGATION,
    { key: "outlines", label: "Outlines", options: ["automatic", "world", "United States"] },
  ],
  draw(input) {
    const [region, longitude, latitude] = ["region", "longitude", "latitude"].map(input.maybe);
    if (region) return regions(input, region);
    if (longitude && latitude) return points(input, longitude, latitude);
    throw new Unfit(
      "Choose a column of countries or US states, or a longitude and a latitude. A join can bring those in.",
    );
  },
};
