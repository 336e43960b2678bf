import {
  Button,
  Combo,
  Dialog,
  Field,
  formatCount,
  formatShare,
  Notice,
  plural,
  Select,
  sentence,
} from "@/ui";
import { SampleNotice } from "../data/SampleNotice";
import { isMapping, listOf, type Mapping, textOf } from "../draft/flow";
import { replaceSteps } from "../draft/graphEdits";
import { isLine } from "../draft/wiring";
import { editFlow } from "../draft/yaml";
import { DatasetPicker } from "../forms/DatasetPicker";
import { Fields, useOwnColumns } from "../forms/Fields";
import { InputPicker, readableBy } from "../forms/InputPicker";
import { ListInput, PairsInput } from "../forms/inputs";
import { CellText } from "../grid/CellText";
import { DataGrid } from "../grid/DataGrid";
import { faultsAt, NO_CELLS, useDatasetColumns, useForms, useSheet, type View, wordsOf } from "../queries";
import { type Pending, useEditor } from "../session";
import styles from "./Dialogs.module.css";
import { useValues } from "./useValues";

const KINDS = {
  left: "Keep all rows, matched or not",
  inner: "Keep only rows that match",
  right: "Matches, and the dataset's other rows",
  full: "All rows of both",
  semi: "Rows that match, adding no columns",
  anti: "Only rows that do not match",
};
const OWN_INPUTS = ["dataset", "with", "keys", "type", "columns"];
const MOST_UNMATCHED = 6;

export function JoinDialog({ pending }: { pending: Pending }) {
  const { wiring, sheet, view, inputView, revise, apply, close, leaving } = useEditor();
  const step = pending.value;
  const own = useOwnColumns();
  const joined = textOf(step.with);
  const others = readableBy(wiring, pending).filter(
    (outlet) => !isLine(wiring) && !inputView.inputs?.includes(outlet),
  );
  const ofInput = useSheet({ ...inputView, inputs: [joined] }, NO_CELLS, joined !== "").data?.grid.columns;
  const ofDataset = useDatasetColumns(step.dataset);
  const theirs = joined ? (ofInput?.map(({ name }) => name) ?? []) : ofDataset;
  const more =
    useForms()
      .data?.steps.find(({ op }) => op === "join")
      ?.fields.filter(({ name }) => !OWN_INPUTS.includes(name)) ?? [];
  const problems = faultsAt(sheet?.problems, "steps", pending.index);
  const keys = isMapping(step.keys) ? step.keys : {};
  const begun =
    Boolean(step.dataset ?? step.with) &&
    (Object.values(keys).some(Boolean) || (step.range ?? step.time) !== undefined);

  function chooseDataset(dataset: string, columns: string[]) {
    const namesake = (column: string) => columns.find((name) => name.toLowerCase() === column.toLowerCase());
    const key = Object.keys(keys)[0] ?? own.find(namesake);
    revise({
      ...step,
      dataset,
      with: undefined,
      keys: key === undefined ? undefined : { [key]: namesake(key) ?? columns[0] ?? key },
      columns: undefined,
      column: undefined,
    });
  }

  const actions = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!begun}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog
      help="join"
      size="large"
      title={others.length > 0 ? "Join" : "Join with a dataset"}
      description="Adds the columns of the rows that match."
      onClose={() => leaving(close)}
      onSubmit={apply}
      actions={actions}
    >
      <div className={styles.split}>
        <div className={styles.settings}>
          {(others.length > 0 || joined) && (
            <Field label="Join with">
              <Select
                value={joined}
                onChange={({ target }) =>
                  revise({ ...step, dataset: undefined, with: target.value || undefined })
                }
              >
                <option value="">A dataset</option>
                {others.map((outlet) => (
                  <option key={outlet}>{outlet}</option>
                ))}
              </Select>
            </Field>
          )}
          {!joined && (
            <Field label="Dataset">
              <DatasetPicker value={textOf(step.dataset)} onChange={chooseDataset} />
            </Field>
          )}
          <Field label="Rows match when" group>
            <PairsInput
              key={textOf(step.dataset ?? step.with)}
              label="Keys"
              sign="="
              keyPlaceholder="this column"
              keyOptions={own}
              value={keys}
              onChange={(next) => revise({ ...step, keys: next })}
            >
              {({ label, value, onChange }) => (
                <Combo
                  label={label}
                  placeholder={joined ? `in ${joined}` : "the dataset's"}
                  value={textOf(value)}
                  options={theirs}
                  onChange={(next) => onChange(next || undefined)}
                />
              )}
            </PairsInput>
          </Field>
          <Field label="Rows that remain">
            <Select
              value={textOf(step.type) || "left"}
              onChange={({ target }) =>
                revise({ ...step, type: target.value === "left" ? undefined : target.value })
              }
            >
              {Object.entries(KINDS).map(([kind, words]) => (
                <option key={kind} value={kind}>
                  {words} ({kind})
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Columns to add">
            <ListInput
              value={listOf(step.columns ?? step.column)}
              options={theirs}
              read={String}
              placeholder="All but the keys"
              onChange={(columns) => revise({ ...step, column: undefined, columns })}
            />
          </Field>
          <Fields fields={more} value={step} onChange={revise} problems={problems} />
          <InputPicker pending={pending} problems={problems} />
        </div>
        <div className={styles.result}>
          {!begun && <Notice>Choose what to join with, and the columns that must match.</Notice>}
          {begun && problems[0] && <Notice tone="invalid">{sentence(wordsOf(problems[0]))}</Notice>}
          {begun && <SampleNotice />}
          {begun && <Matches pending={pending} firstKey={Object.keys(keys)[0]} />}
          <div className={styles.frame}>
            <DataGrid view={view} showing={{ show: "all", of: null }} />
          </div>
        </div>
      </div>
    </Dialog>
  );
}

/** Counts by trying the same condition as an anti join and as an inner one. */
function Matches({ pending: { index, value }, firstKey }: { pending: Pending; firstKey?: string }) {
  const { view, sheet } = useEditor();
  const as = (changes: Mapping): View => ({
    ...view,
    flow: editFlow(view.flow, (flow) =>
      replaceSteps(flow, index, [{ ...value, disabled: undefined, ...changes }]),
    ),
  });
  const anti = as({ type: "anti", columns: undefined, column: undefined, prefix: undefined });
  const countsOf = (report: typeof sheet) =>
    faultsAt(report?.problems, "steps", index).length > 0 ? null : report?.steps[index + 1]?.counts;
  const sides = countsOf(useSheet(anti, NO_CELLS).data);
  const inner = countsOf(useSheet(as({ type: "inner" }), NO_CELLS).data);
  const values = useValues(anti, sides?.rows ? firstKey : undefined).data ?? {};
  if (!sides) return null;
  const { filtered: matched, rows: unmatched, rejected } = sides;
  const commonest = Object.entries(values)
    .sort(([, one], [, other]) => other - one)
    .slice(0, MOST_UNMATCHED);
  const all = matched + unmatched + rejected;
  return (
    <>
      <dl className={styles.figures}>
        <div data-tone="valid">
          <dt>Rows with a match</dt>
          <dd>
            {formatCount(matched)} <small>{formatShare(matched, all)}</small>
          </dd>
        </div>
        <div data-tone={unmatched > 0 ? "invalid" : undefined}>
          <dt>Rows without</dt>
          <dd>
            {formatCount(unmatched)} <small>{formatShare(unmatched, all)}</small>
          </dd>
        </div>
        <div>
          <dt>Rows in the result</dt>
          <dd>{formatCount(countsOf(sheet)?.rows ?? 0)}</dd>
        </div>
      </dl>
      {inner && inner.rows > matched && (
        <Notice tone="changed">
          Some rows match more than once, which makes {plural(inner.rows - matched, "extra row")}.
        </Notice>
      )}
      {rejected > 0 && (
        <Notice tone="invalid">{plural(rejected, "row")} cannot be compared, and would be rejected.</Notice>
      )}
      {commonest.length > 0 && (
        <p className={styles.unmatched}>
          <span className="muted">No match for</span>
          {commonest.map(([text, count]) => (
            <span key={text} className={styles.spelling}>
              <CellText text={text} /> <small>{formatCount(count)}</small>
            </span>
          ))}
        </p>
      )}
    </>
  );
}
