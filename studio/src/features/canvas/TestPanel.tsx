import { useMemo, useState } from "react";
import { Badge, ErrorState, formatCount, plural, Segments, sentence, Table } from "@/ui";
import { DataGrid } from "../editor/grid/DataGrid";
import { wordsOf } from "../editor/queries";
import { type Block, labelOf } from "./graph";
import styles from "./TestPanel.module.css";
import { useCanvas } from "./useCanvas";

const PAGES = [
  { value: "log", label: "Log" },
  { value: "kept", label: "Preview" },
  { value: "rejected", label: "Rejected" },
] as const;

/** The flow's run on its sample: what each block did, and the rows at the selected one. */
export function TestPanel() {
  const { graph, whole, checked, report, selected, select } = useCanvas();
  const [page, setPage] = useState<(typeof PAGES)[number]["value"]>("log");
  const chain = graph.blocks.filter(({ part }) => part === "source" || part === "steps");
  const before = graph.links.find(({ to }) => to === selected && to.part !== "steps");
  const viewed =
    before?.from ??
    chain.find(({ id }) => id === selected?.id || `dataset-of-${id}` === selected?.id) ??
    chain.at(-1);
  const steps = viewed?.part === "steps" ? viewed.shown + 1 : 0;
  const outlet = graph.isLine ? undefined : (before?.outlet ?? viewed?.name);
  const view = useMemo(
    () => ({ ...whole, steps, inputs: outlet === undefined ? undefined : [outlet] }),
    [whole, steps, outlet],
  );
  const at = viewed && (viewed.isNew ? `the new ${viewed.title}` : labelOf(viewed));
  const sample = report?.sample;
  const words = {
    log:
      sample &&
      `${sample.whole ? "All" : "A sample of"} ${plural(sample.records, "record")}. Nothing is written.`,
    kept: `Rows that leave ${at}`,
    rejected: `Rows rejected at ${at}`,
  };
  const showRejects = (block: Block) => {
    select(block.id);
    setPage("rejected");
  };
  return (
    <section aria-label="Test" className={styles.panel}>
      <div className={styles.bar}>
        <Segments label="What the test shows" value={page} options={PAGES} onChange={setPage} />
        <span className="grow truncate muted">{words[page]}</span>
        {report && (
          <Badge tone={report.problems.length > 0 ? "invalid" : "valid"}>
            {report.problems.length > 0 ? plural(report.problems.length, "problem") : "No problems"}
          </Badge>
        )}
      </div>
      {checked.error ? (
        <ErrorState title="The test could not run" error={checked.error} onRetry={() => checked.refetch()} />
      ) : page === "log" ? (
        <Log onRejects={showRejects} />
      ) : (
        <DataGrid view={view} showing={{ show: page, of: null }} />
      )}
    </section>
  );
}

function Log({ onRejects }: { onRejects: (block: Block) => void }) {
  const { graph, report, countsOf, sampleRowsOn, problemsOf, notesOf } = useCanvas();
  const count = (number: number | undefined) =>
    number === undefined ? (
      ""
    ) : (
      <span className={number === 0 ? "muted" : undefined}>{formatCount(number)}</span>
    );

  function rowsInto(block: Block) {
    const own = countsOf(block);
    if (block.part === "source") return own && own.rows + own.filtered + own.rejected;
    const inputs = graph.links.filter(({ to, aside }) => to === block && !aside).map(sampleRowsOn);
    return inputs.reduce(
      (sum, rows) => (sum === undefined || rows === undefined ? undefined : sum + rows),
      0,
    );
  }

  function rejects(block: Block) {
    const rejected = countsOf(block)?.rejected;
    if (!rejected) return count(rejected);
    return (
      <button
        className={styles.rejects}
        aria-label={`Show ${plural(rejected, "rejected row")}`}
        onClick={() => onRejects(block)}
      >
        {formatCount(rejected)}
      </button>
    );
  }

  function notes(block: Block) {
    // What is about the flow as a whole has no block, and is told at its start.
    const first = block === graph.blocks[0] ? report : undefined;
    const general = ({ path }: { path: string[] }) =>
      path[0] !== "source" && !(["steps", "targets"].includes(path[0] ?? "") && path.length > 1);
    const problems = [...(first?.problems.filter(general) ?? []), ...problemsOf(block)].map(wordsOf);
    const others = [
      ...(first?.sample?.notes ?? []),
      ...[...(first?.notes.filter(general) ?? []), ...notesOf(block)].map(wordsOf),
      ...(block.value.disabled === true ? ["disabled"] : []),
    ];
    return [...problems, ...others].map((words, index) => (
      <p key={index} className={index < problems.length ? styles.problem : "muted"}>
        {sentence(words)}
      </p>
    ));
  }

  return (
    <div className={styles.log}>
      <Table
        label="Log of the test"
        rows={graph.blocks.filter(({ part }) => part !== "dataset")}
        rowKey={({ id }) => id}
        columns={[
          {
            header: "Block",
            width: "28%",
            cell: (block) => sentence(block.isNew ? `new ${block.title}` : labelOf(block)),
          },
          { header: "In", end: true, width: 72, cell: (block) => count(rowsInto(block)) },
          { header: "Out", end: true, width: 72, cell: (block) => count(countsOf(block)?.rows) },
          { header: "Filtered", end: true, width: 72, cell: (block) => count(countsOf(block)?.filtered) },
          { header: "Rejected", end: true, width: 72, cell: rejects },
          { header: "Notes", cell: notes },
        ]}
      />
    </div>
  );
}
