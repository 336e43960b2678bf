import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { http, type Schemas, unwrap } from "@/api/client";
import {
  Button,
  formatCount,
  formatShare,
  IconButton,
  isSecondClick,
  Loaded,
  plural,
  Select,
  titleOf,
} from "@/ui";
import type { Mapping } from "../draft/flow";
import { rowsOf, VALIDITIES, ValidityBar } from "../grid/ColumnFigures";
import { ColumnFacets } from "../pointing/ColumnFacets";
import { TextOffers } from "../pointing/TextOffers";
import { useForms, useSummaries } from "../queries";
import { type Selection, useEditor } from "../session";
import { SidePanel } from "../SidePanel";
import { useStartStep } from "../steps/useStartStep";
import styles from "./ColumnPanel.module.css";
import { InnerValues } from "./InnerValues";

const FOR_ONE = [
  "filter",
  "aggregate",
  "rename",
  "standardize",
  "validate",
  "join",
  "sort",
  "deduplicate",
  "drop",
];
const FOR_SEVERAL = [
  "aggregate",
  "select",
  "drop",
  "trim",
  "convert",
  "fill_missing",
  "concatenate",
  "deduplicate",
  "sort",
  "unpivot",
];

type Summary = Schemas["ColumnSummary"];

/** What the selected columns or cell hold, and what could be done with them. */
export function ColumnPanel({ columns, cell }: Selection) {
  const { select } = useEditor();
  const column = columns.length === 1 ? columns[0] : undefined;
  return (
    <SidePanel help="column" title={column ?? plural(columns.length, "column")} onClose={() => select(null)}>
      {column === undefined ? (
        <Operations title={columns.join(", ")} ops={FOR_SEVERAL} />
      ) : (
        <>
          {cell && <CellValue key={`${column} ${cell.text}`} column={column} cell={cell} />}
          {cell?.text && cell.part ? (
            <TextOffers column={column} text={cell.text} {...cell.part} />
          ) : (
            <OneColumn key={column} column={column} cell={cell} />
          )}
        </>
      )}
    </SidePanel>
  );
}

/** A cell's text in full. A part of it can be selected here with keys too. */
function CellValue({
  column,
  cell: { text, part },
}: {
  column: string;
  cell: NonNullable<Selection["cell"]>;
}) {
  const { select } = useEditor();
  if (text === null) return <p className={`muted ${styles.value}`}>A missing value</p>;
  if (column.includes("[*]")) return <p className={styles.value}>{text}</p>;
  return (
    <div className={styles.section}>
      <textarea
        className={styles.value}
        aria-label="The cell's text"
        aria-readonly
        spellCheck={false}
        // A field counts a line break as one character.
        value={text.replaceAll("\r", "↵")}
        onChange={() => {}}
        onSelect={({ currentTarget: { selectionStart: start, selectionEnd: end } }) => {
          if (start < end && (start !== part?.start || end !== part.end))
            select({ columns: [column], cell: { text, part: { start, end } } });
        }}
      />
      <p className="muted">
        {part ? (
          <>
            Selected: <mark>{text.slice(part.start, part.end)}</mark>
          </>
        ) : (
          "Select a part of the text to extract, split, replace or remove it."
        )}
      </p>
    </div>
  );
}

function Operations({ title, ops }: { title: string; ops: string[] }) {
  const start = useStartStep();
  return (
    <section className={styles.section}>
      <h3>{title}</h3>
      <div className={styles.chips}>
        {[...new Set(ops)].map((op) => (
          <Button key={op} onClick={() => start(op)}>
            {titleOf(op)}
          </Button>
        ))}
      </div>
    </section>
  );
}

function OneColumn({ column, cell }: { column: string; cell: Selection["cell"] }) {
  const { project, view: asked, sheet } = useEditor();
  // The view that has been answered, so that these requests do not hold up the cells.
  const view = sheet?.view ?? asked;
  const summary = useSummaries(view, [column]).data?.[0];
  const body = { view, column, cell: cell !== undefined, text: cell?.text ?? null };
  const advice = useQuery({
    queryKey: ["get", "advice", project, body],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/advice", { params: { path: { project } }, body, signal }),
      ),
    gcTime: 0,
  });
  return (
    <>
      {!cell && summary && <Validity summary={summary} />}
      <Loaded query={advice}>
        {({ suggestions, types, inside }) => (
          <>
            {inside.length > 0 && <InnerValues values={inside} />}
            <Suggestions suggestions={suggestions.filter(({ specific }) => specific)} />
            {!cell && summary && <ColumnFacets view={view} summary={summary} />}
            <Operations
              title="With this column"
              ops={[
                ...FOR_ONE,
                ...suggestions.flatMap(({ specific, step }) => (specific ? [] : String(step.op))),
              ]}
            />
            {!cell && summary && <Kind summary={summary} types={types} />}
          </>
        )}
      </Loaded>
    </>
  );
}

function Validity({ summary }: { summary: Summary }) {
  const { showing, setShowing } = useEditor();
  return (
    <div>
      <ValidityBar summary={summary} />
      <div className={styles.validity}>
        {VALIDITIES.map((kind) => {
          const pressed = showing.show === kind && showing.of === summary.name;
          const next =
            kind === "valid" || pressed
              ? ({ show: "kept", of: null } as const)
              : { show: kind, of: summary.name };
          return (
            <button
              key={kind}
              aria-pressed={pressed}
              disabled={kind === "valid" || summary[kind] === 0}
              title={kind === "valid" ? undefined : "Show only these rows"}
              onClick={() => setShowing(next)}
            >
              <strong>{formatCount(summary[kind])}</strong>
              <span>
                <i style={{ background: `var(--${kind}-bar)` }} />{" "}
                {formatShare(summary[kind], rowsOf(summary))} {kind}
              </span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

function Suggestions({ suggestions }: { suggestions: Schemas["Suggestion"][] }) {
  const { propose, add, sheet } = useEditor();
  if (suggestions.length === 0) return <p className="muted">Nothing in the sample calls for a step here.</p>;
  return (
    <section className={styles.section}>
      <h3>{sheet?.sample?.whole ? "Suggestions" : "Suggestions, counted in the sample"}</h3>
      <ul className={styles.suggestions} aria-label="Suggestions">
        {suggestions.map(({ title, step, needs }) => (
          <li key={title}>
            <button className="grow" onClick={() => propose(step as Mapping)}>
              {title}
            </button>
            {needs.length === 0 && (
              <IconButton
                icon={Plus}
                label={`Apply at once: ${title}`}
                onClick={() => isSecondClick() || add(step as Mapping)}
              />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Kind({ summary, types }: { summary: Summary; types: Schemas["TypeChoice"][] }) {
  const { propose, add, flow, sheet } = useEditor();
  const scope = sheet?.sample?.whole ? "" : " of the sample";
  const meanings = [
    ...new Set([summary.meaning, ...Object.keys(flow.meanings ?? {}), ...(useForms().data?.meanings ?? [])]),
  ];
  const options = (lossy: boolean) =>
    types
      .filter(({ type, losses }) => type !== summary.type && losses > 0 === lossy)
      .map(({ type, losses }) => (
        <option key={type} value={type}>
          {lossy ? `${type}: ${plural(losses, "value")} would not fit` : type}
        </option>
      ));
  return (
    <section className={styles.kind}>
      <label>
        Type
        <Select
          value=""
          onChange={({ target }) => propose({ op: "convert", column: summary.name, to: target.value })}
        >
          <option value="">{summary.type}</option>
          <optgroup label={`Keeps every value${scope}`}>{options(false)}</optgroup>
          <optgroup label={`Would lose values${scope}`}>{options(true)}</optgroup>
        </Select>
      </label>
      <label>
        Meaning
        <Select
          value={summary.meaning}
          onChange={({ target }) => add({ op: "describe", column: summary.name, meaning: target.value })}
        >
          {meanings.map((meaning) => (
            <option key={meaning} value={meaning}>
              {meaning.replaceAll("_", " ")}
            </option>
          ))}
        </Select>
      </label>
    </section>
  );
}
