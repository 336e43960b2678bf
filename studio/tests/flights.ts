import { existsSync, readFileSync } from "node:fs";
import { range } from "d3-array";
import { randomExponential, randomLcg, randomNormal } from "d3-random";

const FOLDER = new URL("../../../shared/data/nycflights13/", import.meta.url);
const folder = process.env.FLIGHTS ? new URL(`file://${process.env.FLIGHTS}/`) : FOLDER;

export type Flight = Record<string, string>;

function read(file: string): Flight[] {
  const [header = [], ...rows] = readFileSync(new URL(file, folder), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index] ?? ""])));
}

/** New York's departures of January 2013, each with its date and its destination's place. */
function real(): Flight[] {
  const airports = new Map(read("airports.csv").map((airport) => [airport.faa, airport]));
  return read("flights-2013-01.csv").map(({ year, month, day = "", ...flight }) => ({
    date: `${year}-${month?.padStart(2, "0")}-${day.padStart(2, "0")}`,
    ...flight,
    lat: airports.get(flight.dest)?.lat ?? "NA",
    lon: airports.get(flight.dest)?.lon ?? "NA",
  }));
}

function generated(): Flight[] {
  const random = randomLcg(7);
  const [late, noise] = [randomExponential.source(random)(1 / 15), randomNormal.source(random)(0, 12)];
  const pick = (count: number) => Math.floor(random() ** 1.5 * count);
  return range(12_000).map((index) => {
    const [place, delay] = [pick(40), Math.round(late() - 8)];
    const distance = 200 + 60 * place;
    const flight = {
      date: `2013-01-${String(1 + Math.floor(index / 400)).padStart(2, "0")}`,
      dep_delay: index % 97 === 0 ? "NA" : delay,
      arr_delay: Math.round(delay + noise()),
      carrier: `C${pick(12)}`,
      flight: 1 + pick(4000),
      origin: ["EWR", "JFK", "LGA"][pick(3)],
      dest: `D${place}`,
      air_time: Math.round(30 + distance / 8 + noise() / 2),
      distance,
      lat: 33 + ((place * 7) % 12),
      lon: -80 - place,
    };
    return Object.fromEntries(Object.entries(flight).map(([name, value]) => [name, String(value)]));
  });
}

/** The real flights where their folder lies beside the repository, or where FLIGHTS says; else ones like them. */
export const flights = () => (existsSync(folder) ? real() : generated());

export const textOf = (rows: Record<string, unknown>[]) =>
  [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)].map((row) => `${row.join(",")}\n`).join("");
