import { ArrowLeft, Copy, Trash2 } from "lucide-react";
import { useCallback, useState } from "react";
import { formatCount, IconButton, LinkButton, Notice, Segments, Table, useDebounced } from "@/ui";
import { SampleBar } from "../editor/data/SampleBar";
import { useEditor } from "../editor/session";
import { SidePanel } from "../editor/SidePanel";
import { useSearchWith } from "../profile/ColumnLink";
import { Canvas, usePicture } from "./Canvas";
import { ChartForm } from "./ChartForm";
import styles from "./Charts.module.css";
import type { Dataset } from "./data";
import { draw } from "./draw";
import { ExportMenu } from "./ExportMenu";
import type { Cell, ChartKind, Figures, Size } from "./kind";
import { kindOf } from "./kinds";
import type { ChartSpec } from "./spec";
import { formatCell } from "./tooltip";

const MOST_ROWS = 500;
const VIEWS = [
  { value: "chart", label: "Chart" },
  { value: "figures", label: "Figures" },
] as const;

interface Props {
  kind: ChartKind;
  spec: ChartSpec;
  data: Dataset;
  onChange: (spec: ChartSpec) => void;
  onCopy: () => void;
  onDelete: () => void;
}

export function ChartView({ kind, spec, data, onChange, onCopy, onDelete }: Props) {
  const { pending, sheet } = useEditor();
  const isSample = sheet?.sample?.whole === false;
  const [view, setView] = useState<"chart" | "figures">("chart");
  // As text, since saving the draft gives the same chart as another object.
  const settled = useDebounced(JSON.stringify(spec), 80);
  const drawn = usePicture(
    useCallback(
      (size: Size) => {
        const shown = JSON.parse(settled) as ChartSpec;
        return draw(kindOf(shown.type) as ChartKind, shown, data, size, isSample);
      },
      [settled, data, isSample],
    ),
  );
  const { picture } = drawn;
  return (
    <div className={styles.view}>
      <div className={styles.main}>
        <div className={styles.toolbar}>
          <LinkButton variant="quiet" icon={ArrowLeft} to={useSearchWith()("chart", null)}>
            All charts
          </LinkButton>
          <span className="grow" />
          <Segments label="Show" value={view} options={VIEWS} onChange={setView} />
          <ExportMenu picture={picture} />
          <IconButton icon={Copy} label="Duplicate the chart" onClick={onCopy} />
          <IconButton icon={Trash2} label="Delete the chart" onClick={onDelete} />
        </div>
        {view === "figures" && picture ? <FiguresTable figures={picture.figures} /> : <Canvas {...drawn} />}
        <SampleBar />
      </div>
      {pending?.place !== "panel" && (
        <SidePanel title="Chart">
          <ChartForm kind={kind} spec={spec} data={data} picture={picture} onChange={onChange} />
        </SidePanel>
      )}
    </div>
  );
}

function FiguresTable({ figures: { header, rows } }: { figures: Figures }) {
  return (
    <div className={styles.figures}>
      <Table
        label="The chart's figures"
        rows={rows.slice(0, MOST_ROWS)}
        rowKey={(_, index) => index}
        columns={header.map((name, index) => ({
          header: name,
          end: rows.some((row) => typeof row[index] === "number"),
          cell: (row: Cell[]) => formatCell(row[index] ?? null),
        }))}
      />
      {rows.length > MOST_ROWS && (
        <Notice>
          These are the first {MOST_ROWS} of {formatCount(rows.length)}. Export the data for all.
        </Notice>
      )}
    </div>
  );
}
