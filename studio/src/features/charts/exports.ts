import type { Picture } from "./draw";
import { init } from "./echarts";

export function pngOf({ option, size }: Picture): Promise<Blob> {
  const canvas = document.createElement("canvas");
  const chart = init(canvas, null, { ...size, devicePixelRatio: 2 });
  chart.setOption(option);
  return new Promise<Blob>((resolve, reject) =>
    canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error("The browser could not make the picture.")),
    ),
  ).finally(() => chart.dispose());
}

export function svgOf({ option, size }: Picture): Blob {
  const chart = init(null, null, { ...size, renderer: "svg", ssr: true });
  chart.setOption(option);
  // XML cannot hold most control characters, even escaped.
  const text = chart.renderToSVGString().replace(/(?![\t\n\r])\p{Cc}|[\ufffe\uffff]/gu, "\ufffd");
  chart.dispose();
  return new Blob([text], { type: "image/svg+xml" });
}
