import { shortened } from "../charts/draw";
import type { Drawing, Size } from "../charts/kind";
import { BOX_FIGURES, boxStyle, cornersOf } from "../charts/kinds/distribution";
import { axis, frameOf } from "../charts/kinds/parts";
import type { Look } from "../charts/look";
import type { Box } from "../charts/statistics/summaries";

/** A box for each column, side by side, each on a scale of its own. */
export function drawBoxes(boxes: { name: string; box: Box }[], look: Look, size: Size): Drawing {
  const { left, top, width, height } = frameOf(size);
  const room = width / boxes.length;
  return {
    title: "Box plots",
    figures: {
      header: ["Column", ...BOX_FIGURES],
      rows: boxes.map(({ name, box }) => [name, ...cornersOf(box)]),
    },
    option: {
      grid: boxes.map((_, index) => ({
        left: left + index * room + 38,
        width: room - 48,
        top,
        height: height - 16,
        outerBoundsMode: "none",
      })),
      xAxis: boxes.map(({ name }, gridIndex) =>
        axis(look, "category", undefined, {
          gridIndex,
          data: [shortened(name, Math.floor(room / 7))],
          axisLabel: { color: look.text },
        }),
      ),
      yAxis: boxes.map((_, gridIndex) => axis(look, "value", undefined, { gridIndex, scale: true })),
      series: boxes.flatMap(({ name, box }, row) => [
        {
          type: "boxplot",
          xAxisIndex: row,
          yAxisIndex: row,
          itemStyle: boxStyle(look),
          data: [{ value: cornersOf(box), row }],
        },
        {
          type: "scatter",
          xAxisIndex: row,
          yAxisIndex: row,
          symbolSize: 4,
          itemStyle: { color: look.color(0), opacity: 0.4 },
          data: [...new Set(box.outliers)].map((value) => ({ value: [0, value], tip: [[name, value]] })),
        },
      ]),
    },
  };
}
