import { existsSync, readFileSync } from "node:fs";

const FILE = new URL("../../../shared/data/raha/beers/dirty.csv", import.meta.url);

function generated(): string {
  const sizes = ["12.0 oz", "16.0 oz.", "12.0 ounce", "19.2 OZ.", "12.0 oz. Slim Can"];
  const states = ["OR", "CO", "CO", "MI", "", "TX", "CO", "MI", "VT", "OR", "CO"];
  const rows = Array.from({ length: 900 }, (_, index) => {
    const abv =
      index === 1 ? "0.09%" : index % 41 === 0 ? "" : `0.0${30 + ((index * 7) % 65)}${index % 3 ? "" : "%"}`;
    const [size, state] = [sizes[index % sizes.length], states[index % states.length]];
    return `${index + 1},Brew ${index},${size},${abv},${index % 4 ? 20 + (index % 60) : "N/A"},Town ${index % 30},${state}`;
  });
  return `index,beer-name,ounces,abv,ibu,city,state\n${rows.join("\n")}\n`;
}

/** The real dirty beers where their folder lies beside the repository; else ones with the same faults. */
export const beers = () => (existsSync(FILE) ? readFileSync(FILE, "utf8") : generated());

/** What a careful person reads in each line. */
export const readingsOf = (text: string) =>
  text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => {
      const [, ounces, abv] = /,([\d.]+) (?:oz|ounce)[^,]*,([\d.]*)%?,/i.exec(line) ?? [];
      return { ounces: Number(ounces), abv: abv ? Number(abv) : null, state: line.replace(/.*,/, "") };
    });
