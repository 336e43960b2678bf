import { rollups } from "d3-array";
import CloudLayout from "d3-cloud";
import { randomLcg } from "d3-random";
import { Cloud } from "lucide-react";
import { formatCount } from "@/ui/format";
import { shortened } from "../draw";
import type { ChartKind } from "../kind";
import { FONT } from "../look";
import { frameOf, mix, shapes } from "./parts";

const COMMON = new Set(
  "a an and are as at be but by for from had has have i in is it its of on or that the this to was were with".split(
    " ",
  ),
);

/** Words that differ only in case count as one, in their first spelling. */
export function countWords(texts: (string | null)[], whole: boolean): [string, number][] {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  const found = new Map<string, [string, number]>();
  for (const [text, count] of rollups(
    texts,
    ({ length }) => length,
    (each) => each?.trim() ?? "",
  )) {
    const words =
      whole || !text
        ? [text]
        : [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
    for (const word of words) {
      const key = whole ? word : word.toLowerCase();
      // A word that is all of a cell, such as the code AS, is meant.
      if (!word || (words.length > 1 && COMMON.has(key))) continue;
      const [spelling, before] = found.get(key) ?? [word, 0];
      found.set(key, [spelling, before + count]);
    }
  }
  return [...found.values()].sort((a, b) => b[1] - a[1]);
}

export const wordCloud: ChartKind = {
  type: "word_cloud",
  label: "Word cloud",
  icon: Cloud,
  roles: [{ key: "text", label: "Text", use: "words" }],
  settings: [
    { key: "count", label: "Count", options: ["words", "whole values"] },
    { key: "most", label: "Most words", range: [10, 100, 300] },
  ],
  draw(input) {
    const { look } = input;
    const column = input.one("text");
    const all = countWords(column.texts, input.choice("count") !== "words");
    const words = all.slice(0, input.amount("most"));
    if (words.length < all.length)
      input.note(`The ${words.length} most frequent of ${formatCount(all.length)}.`);
    const frame = frameOf(input.size);
    // The cloud grows as far as its words need, and is then scaled to fit.
    const layout = new CloudLayout().size([frame.width / 4, frame.height / 4]).random(randomLcg(1));
    const placed = words.flatMap(([word, count], row) => {
      const size = Math.round(10 + 46 * Math.sqrt(count / (words[0]?.[1] ?? 1)));
      const sprite = layout.getSprite(shortened(word), {
        font: FONT,
        weight: 600,
        size,
        padding: 2 + Math.round(size / 10),
        datum: row,
      });
      return (sprite && layout.place(sprite)) ?? [];
    });
    const [low, high] = layout.bounds() ?? [
      { x: 0, y: 0 },
      { x: 1, y: 1 },
    ];
    const scale = Math.min(2, frame.width / (high.x - low.x), frame.height / (high.y - low.y));
    return {
      title: `Words in ${column.name}`,
      figures: { header: [column.name, "Count"], rows: words },
      option: {
        series: shapes(
          placed.map(({ text, x, y, size, datum: row }) => ({
            row,
            element: {
              type: "text",
              style: {
                text,
                x: frame.left + frame.width / 2 + scale * (x - (low.x + high.x) / 2),
                // The layout gives the baseline, which lies below the middle.
                y: frame.top + frame.height / 2 + scale * (y - 0.33 * size - (low.y + high.y) / 2),
                fontFamily: FONT,
                fontWeight: 600,
                fontSize: size * scale,
                align: "center",
                verticalAlign: "middle",
                fill: mix(look.color(row), look.text, 0.12),
              },
            },
          })),
        ),
      },
    };
  },
};
