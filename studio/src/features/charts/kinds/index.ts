import type { ChartKind } from "../kind";
import { candlestick, dualAxis, line, multiSeries, themeRiver, timePlot } from "./change";
import { wordCloud } from "./cloud";
import { bar, heatMap, pyramid, radar } from "./compare";
import { boxPlot, errorBar, histogram, quantileQuantile } from "./distribution";
import { map } from "./map";
import { correlationMatrix, dendrogram, scatterMatrix } from "./matrices";
import { network } from "./network";
import { bubble, parallel, scatter, scatter3d, tsne } from "./relation";
import { circlePacking, pie, sunburst, tree, treemap } from "./whole";

export const FAMILIES: Record<string, ChartKind[]> = {
  "Compare groups": [bar, heatMap, radar, pyramid, wordCloud, map],
  "Follow change": [line, multiSeries, dualAxis, timePlot, candlestick, themeRiver],
  "See a distribution": [histogram, boxPlot, errorBar, quantileQuantile],
  "Split a whole": [pie, treemap, sunburst, circlePacking, tree],
  "Relate columns": [scatter, bubble, scatter3d, scatterMatrix, correlationMatrix, parallel],
  "Find clusters": [dendrogram, tsne, network],
};

export const kindOf = (type: string) =>
  Object.values(FAMILIES)
    .flat()
    .find((kind) => kind.type === type);
