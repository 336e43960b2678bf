const PRODUCTS = {
  Anchor: "deck",
  Compass: "instruments",
  Fender: "deck",
  Jib: "sails",
  "Life jacket": "safety",
  Winch: "deck",
};
const CUSTOMERS = [
  "Kiln Ltd",
  "Möwe AG",
  "Rope & Oar",
  "Northway",
  "Étoile Marine",
  "Harbour Supply",
  "Baltic Yards",
];
const COUNTRIES = ["GB", "GB", "GB", "DE", "DE", "FR", "NO", "CA", "JP"];

export const products = `product,category\n${Object.entries(PRODUCTS)
  .map((row) => `${row.join(",")}\n`)
  .join("")}`;

/**
 * Untidy orders, the same every time. Of each hundred, two are of a product that the shop does not
 * list, and four misspell one that it does.
 */
export function orders(count: number): string {
  let seed = 7;
  const upTo = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const oneOf = (values: string[]) => values[upTo(values.length)] ?? "";
  const odd: Record<number, string> = {
    3: "life jacket",
    8: "Periscope",
    14: "ANCHOR",
    40: "jacket, life",
    58: "Periscope",
    77: "compass",
  };
  const lines = Array.from({ length: count }, (_, row) => {
    const customer = oneOf(CUSTOMERS);
    const email = `${oneOf(["orders", "buying", "office"])}${row % 17 === 6 ? " at " : "@"}${customer
      .normalize("NFD")
      .toLowerCase()
      .replace(/[^a-z]/g, "")}.example`;
    const day = new Date(Date.UTC(2026, 0, 1 + upTo(45) + upTo(45))).toISOString().slice(0, 10);
    const spaced = row % 9 === 1 ? `${customer} ` : row % 13 === 4 ? `  ${customer}` : customer;
    const cells = [
      1001 + row,
      day,
      row % 19 === 11 ? "" : spaced,
      email,
      oneOf(COUNTRIES),
      odd[row % 100] ?? oneOf(Object.keys(PRODUCTS)),
      1 + upTo(6) * upTo(4),
      `${20 + upTo(30) * upTo(20)}.${oneOf(["00", "50", "90"])}`,
    ];
    return cells.map((cell) => (String(cell).includes(",") ? `"${cell}"` : cell)).join(",");
  });
  return ["id,ordered,customer,email,country,product,qty,price", ...lines, ""].join("\n");
}
