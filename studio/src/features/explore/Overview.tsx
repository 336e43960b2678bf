import { useCallback, useMemo } from "react";
import { Card, Notice, plural } from "@/ui";
import { Canvas, type Painter, usePicture } from "../charts/Canvas";
import { draw, finish } from "../charts/draw";
import { ExportMenu } from "../charts/ExportMenu";
import type { Size } from "../charts/kind";
import { drawColumnTree, drawCorrelations, scatterMatrix } from "../charts/kinds/matrices";
import { lookOf } from "../charts/look";
import { Histogram, ValueCounts } from "../profile/Distribution";
import { columnOf } from "../profile/figures";
import { ProfileTable } from "../profile/ProfileTable";
import { drawBoxes } from "./boxes";
import styles from "./Explore.module.css";
import type { Findings } from "./findings";

const MOST_IN_MATRIX = 6;

/** Every view of the chosen columns at once. `names` must keep its identity while it is the same. */
export function Overview({ findings, names }: { findings: Findings; names: string[] }) {
  const columns = names.flatMap((name) => columnOf(findings.report, name) ?? []);
  const numbers = useMemo(
    () =>
      names.filter((name) =>
        findings.data.columns.some((each) => each.name === name && each.kind === "number"),
      ),
    [findings, names],
  );
  const matrix = useMemo(() => findings.coefficients(numbers), [findings, numbers]);
  const boxes = useCallback(
    (size: Size) => {
      const all = numbers.flatMap((name) => [findings.box(name) ?? []].flat().map((box) => ({ name, box })));
      return finish(
        drawBoxes(all, lookOf(), size),
        findings.boxNote ? [findings.boxNote] : [],
        size,
        lookOf(),
      );
    },
    [findings, numbers],
  );
  const correlations = useCallback(
    (size: Size) => finish(drawCorrelations(numbers, matrix, lookOf(), size), [], size, lookOf()),
    [numbers, matrix],
  );
  const tree = useCallback(
    (size: Size) => finish(drawColumnTree(numbers, matrix, "average", lookOf(), size), [], size, lookOf()),
    [numbers, matrix],
  );
  const scatters = useCallback(
    (size: Size) => {
      const title =
        numbers.length > MOST_IN_MATRIX
          ? `Scatter matrix of the first ${MOST_IN_MATRIX} columns`
          : "Scatter matrix";
      const of =
        findings.data.size < findings.report.rows ? `, from ${plural(findings.data.size, "random row")}` : "";
      const spec = {
        format: 1,
        type: scatterMatrix.type,
        title: title + of,
        columns: { columns: numbers.slice(0, MOST_IN_MATRIX) },
        settings: {},
      } as const;
      return draw(scatterMatrix, spec, findings.data, size);
    },
    [findings, numbers],
  );
  return (
    <>
      <ProfileTable columns={columns} linked={false} />
      <div className={styles.histograms}>
        {columns.map((column) => (
          <Card key={column.name} title={column.name}>
            {column.histogram.length > 1 ? (
              <Histogram column={column} height={96} />
            ) : (
              <ValueCounts
                label={`Most frequent in ${column.name}`}
                counts={column.top.slice(0, 5)}
                total={column.values}
              />
            )}
          </Card>
        ))}
      </div>
      {numbers.length > 0 && <Panel paint={boxes} height={320} />}
      {numbers.length > 1 ? (
        <>
          <div className={styles.pair}>
            <Panel paint={correlations} height={400} />
            <Panel paint={tree} height={400} />
          </div>
          <Panel paint={scatters} height={680} />
        </>
      ) : (
        <Notice>Pick two or more columns of numbers to see how they relate.</Notice>
      )}
    </>
  );
}

function Panel({ paint, height }: { paint: Painter; height: number }) {
  const drawn = usePicture(paint);
  return (
    <div className={styles.panel} style={{ height }}>
      <Canvas {...drawn} />
      <div className={styles.export}>
        <ExportMenu picture={drawn.picture} />
      </div>
    </div>
  );
}
