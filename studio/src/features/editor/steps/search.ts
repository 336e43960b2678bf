import type { Schemas } from "@/api/client";

export type Searchable = Pick<Schemas["Form"], "op" | "category" | "help" | "plain" | "words">;

const FILLERS = new Set(["a", "an", "the", "my", "all", "of", "in", "from", "i", "how", "do"]);

/** The words that matter, each without its plural's s. */
function wordsIn(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !FILLERS.has(word));
  return (telling.length > 0 ? telling : words).map((word) => word.replace(/(?<=\w\w[^s])s$/, ""));
}

/**
 * How well a step answers a search; 0 is not at all. Its name and the phrases that people use for it
 * count most, then how it is described. The last word may be half typed.
 */
export function rank({ op, category, help, plain, words }: Searchable, search: string): number {
  const asked = wordsIn(search);
  if (asked.length === 0) return 1;
  const phrase = asked.join(" ");
  const [name = "", ...phrases] = [op, ...words].map((each) => wordsIn(each).join(" "));
  const holds = (text: string) => {
    const own = wordsIn(text);
    return asked.every((word) => own.some((each) => each.startsWith(word)));
  };
  const within = phrases.filter((each) => ` ${phrase} `.includes(` ${each} `)).map((each) => each.length);
  const scores = [
    name === phrase && 100,
    phrases.includes(phrase) && 90,
    name.startsWith(phrase) && 80,
    phrases.some((each) => each.startsWith(phrase)) && 70,
    holds(name) && 60,
    holds([name, ...phrases].join(" ")) && 50,
    holds([name, ...phrases, plain].join(" ")) && 40,
    // As in "sum of sales by region": the longer the phrase that it holds, the better.
    ` ${phrase} `.includes(` ${name} `) && 10 + Math.min(20, name.length),
    within.length > 0 && 10 + Math.min(20, Math.max(...within)),
    holds([name, category, plain, help].join(" ")) && 5,
  ];
  return Math.max(...scores.map(Number));
}

/** Those that answer the search, the best first. */
export const ranked = <T>(items: T[], formOf: (item: T) => Searchable, search: string) =>
  items
    .map((item) => ({ item, score: rank(formOf(item), search) }))
    .filter(({ score }) => score > 0)
    .toSorted((one, other) => other.score - one.score)
    .map(({ item }) => item);
