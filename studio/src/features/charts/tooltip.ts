import { formatNumber } from "../profile/figures";
import styles from "./Charts.module.css";
import { type Picture, shortened } from "./draw";
import type { Cell, Option } from "./kind";

type Line = [label: string, value: Cell];

interface Pointed {
  seriesName?: string;
  data?: { row?: number; tip?: Line[] };
}

export const formatCell = (cell: Cell) => (typeof cell === "number" ? formatNumber(cell) : (cell ?? ""));

function linesOf({ figures: { header, rows } }: Picture, pointed: Pointed[]): Line[] {
  const lines = pointed
    .map(
      ({ data }) =>
        data?.tip ?? rows[data?.row ?? -1]?.map((cell, index): Line => [header[index] ?? "", cell]),
    )
    .filter((each) => each !== undefined);
  // Several series at one place may share a row.
  return [...new Set(pointed.map(({ data }) => data?.row))].length === 1 ? (lines[0] ?? []) : lines.flat();
}

/** ECharts would take a string for markup, so a tooltip is built of elements and text nodes. */
export function tooltipOf(picture: Picture): Option {
  const { look } = picture;
  return {
    trigger: "item",
    confine: true,
    transitionDuration: 0,
    padding: 0,
    borderWidth: 0,
    backgroundColor: look.raised,
    axisPointer: { lineStyle: { color: look.rule } },
    ...(picture.option.tooltip as Option),
    formatter(pointed: Pointed | Pointed[]) {
      const list = document.createElement("dl");
      for (const [label, value] of linesOf(picture, [pointed].flat())) {
        if (value === null) continue;
        list.appendChild(document.createElement("dt")).textContent = shortened(label, 60);
        list.appendChild(document.createElement("dd")).textContent = shortened(formatCell(value), 120);
      }
      list.className = styles.tooltip ?? "";
      return list.hasChildNodes() ? list : "";
    },
  };
}
