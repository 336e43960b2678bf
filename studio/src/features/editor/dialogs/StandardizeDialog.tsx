import { CircleCheck, Columns3 } from "lucide-react";
import { useState } from "react";
import {
  Button,
  Checkbox,
  Combo,
  Dialog,
  Empty,
  Field,
  formatCount,
  Loaded,
  plural,
  Select,
  Table,
} from "@/ui";
import { listOf, textOf, unquoted } from "../draft/flow";
import { useOwnColumns } from "../forms/Fields";
import { ChoiceInput } from "../forms/inputs";
import { CellText } from "../grid/CellText";
import { useDatasetColumns, useDatasets, useSummaries } from "../queries";
import { type Pending, useEditor } from "../session";
import styles from "./Dialogs.module.css";
import { type Comparing, type Method, METHODS, useGroups } from "./useGroups";
import { useValues } from "./useValues";

const MOST_SHOWN = 200;

/** Finds values that are one thing spelt differently, and makes the step that merges those accepted. */
export function StandardizeDialog({ pending }: { pending: Pending }) {
  const { inputView, add, propose, close } = useEditor();
  const [column, setColumn] = useState(textOf(listOf(pending.value.column ?? pending.value.columns)[0]));
  const [comparing, setComparing] = useState<Comparing>({ edits: 2 });
  const [choices, setChoices] = useState(new Map<number, { to: string; accepted: boolean }>());
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const columns = useOwnColumns();
  const datasets = useDatasets().data?.map(({ name }) => name) ?? [];
  const datasetColumns = useDatasetColumns(comparing.dataset);
  const values = useValues(inputView, column);
  const isText = useSummaries(inputView, column ? [column] : []).data?.[0]?.type === "string";

  const { edits, dataset } = comparing;
  const byDataset = comparing.method === "dataset";
  const key =
    comparing.key ??
    datasetColumns.find((name) => name.toLowerCase() === column.toLowerCase()) ??
    datasetColumns[0];
  const ready = column !== "" && (!byDataset || key !== undefined);
  const { method, answer, isGuess, countOf } = useGroups(column, values.data, { ...comparing, key });

  // A tie between spellings, or a guess, is for a person to settle, so it starts out unaccepted.
  const groups = (answer.data?.proposals ?? []).slice(0, MOST_SHOWN).map((proposal, index) => ({
    proposal,
    index,
    ...(choices.get(index) ?? { to: proposal.to, accepted: !isGuess && proposal.alternatives.length === 0 }),
  }));
  const spellingsOf = ({ proposal }: (typeof groups)[number]): [string, number][] => {
    const kept =
      values.data && Object.hasOwn(values.data, proposal.to) ? values.data[proposal.to] : undefined;
    return [...(kept ? [[proposal.to, kept] as [string, number]] : []), ...Object.entries(proposal.values)];
  };
  const changes = groups
    .filter(({ accepted, to }) => accepted && to !== "")
    .flatMap((group) =>
      spellingsOf(group)
        .filter(([from]) => from !== group.to && !leftOut.includes(from))
        .map(([from, count]) => ({ from, count, to: group.to })),
    );
  const step = {
    op: "standardize",
    column: column || undefined,
    values: Object.fromEntries(changes.map(({ from, to }) => [from, isText ? to : unquoted(to)])),
  };

  function compare(changes: Partial<Comparing>) {
    setComparing({ ...comparing, ...changes });
    setChoices(new Map());
    setLeftOut([]);
  }
  const choose = (index: number, to: string, accepted: boolean) =>
    setChoices(new Map(choices).set(index, { to, accepted }));

  const allTicked = groups.every(({ accepted }) => accepted);

  const actions = (
    <>
      <span className="grow muted" role="status">
        {changes.length > 0 &&
          `${plural(changes.length, "spelling")} in ${plural(
            changes.reduce((sum, { count }) => sum + count, 0),
            "row",
          )} will change.`}
        {(answer.data?.proposals.length ?? 0) > MOST_SHOWN &&
          ` These are the ${MOST_SHOWN} largest groups; standardize again for the rest.`}
      </span>
      {groups.length > 1 && (
        <Button
          variant="quiet"
          onClick={() =>
            setChoices(new Map(groups.map(({ index, to }) => [index, { to, accepted: !allTicked }])))
          }
        >
          {allTicked ? "Merge none" : "Merge all"}
        </Button>
      )}
      <Button
        variant="quiet"
        onClick={() => propose(changes.length > 0 ? step : { ...step, values: undefined }, "panel", pending)}
      >
        Edit by hand
      </Button>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={changes.length === 0}>
        Apply
      </Button>
    </>
  );
  return (
    <Dialog
      help="standardize"
      size="large"
      title="Standardize values"
      description="Finds values that are one thing spelt differently, and merges them."
      onClose={close}
      onSubmit={() => add(step, pending)}
      actions={actions}
    >
      <div className={styles.across}>
        <Field label="Column">
          <ChoiceInput
            value={column || undefined}
            choices={columns}
            unset="Choose a column…"
            onChange={(next) => {
              setColumn(textOf(next));
              compare({});
            }}
          />
        </Field>
        <Field label="Values belong together by">
          <Select value={method} onChange={({ target }) => compare({ method: target.value as Method })}>
            {Object.entries(METHODS).map(([value, words]) => {
              const count = countOf(value as Method);
              return (
                <option key={value} value={value}>
                  {count === undefined ? words : `${words} (${plural(count, "group")})`}
                </option>
              );
            })}
          </Select>
        </Field>
        {byDataset && (
          <>
            <Field label="Dataset">
              <ChoiceInput
                value={dataset}
                choices={datasets}
                unset="Choose a dataset…"
                onChange={(next) => compare({ dataset: textOf(next), key: undefined })}
              />
            </Field>
            <Field label="Its column">
              <ChoiceInput
                value={key}
                choices={datasetColumns}
                unset="Choose a column…"
                onChange={(next) => compare({ key: textOf(next) || undefined })}
              />
            </Field>
          </>
        )}
        {(byDataset || method === "edit_distance") && (
          <Field label="Letters that may differ">
            <Select value={edits} onChange={({ target }) => compare({ edits: Number(target.value) })}>
              {[1, 2, 3].map((count) => (
                <option key={count}>{count}</option>
              ))}
            </Select>
          </Field>
        )}
      </div>
      <div className={styles.groups}>
        {!ready && (
          <Empty
            icon={Columns3}
            title={column ? "Choose the dataset with the right spellings" : "Choose a column"}
          />
        )}
        {ready && (
          <Loaded query={values.error ? { ...values, data: undefined } : answer}>
            {() =>
              groups.length === 0 ? (
                <Empty icon={CircleCheck} title="No values seem to belong together">
                  Try another way of comparing them, or edit by hand.
                </Empty>
              ) : (
                <Table
                  label="Groups of values"
                  rows={groups}
                  rowKey={({ index }) => index}
                  columns={[
                    {
                      header: "Merge",
                      width: 60,
                      cell: ({ index, to, accepted, proposal }) => (
                        <Checkbox
                          label={<span className="visually-hidden">Merge into {proposal.to}</span>}
                          checked={accepted}
                          onChange={({ target }) => choose(index, to, target.checked)}
                        />
                      ),
                    },
                    {
                      header: "Spellings in the sample",
                      cell: (group) => (
                        <div className={styles.unmatched}>
                          {spellingsOf(group).map(([text, count]) => (
                            <span key={text} className={styles.spelling}>
                              <Checkbox
                                checked={text === group.to || !leftOut.includes(text)}
                                disabled={text === group.to}
                                onChange={({ target }) =>
                                  setLeftOut(
                                    target.checked
                                      ? leftOut.filter((each) => each !== text)
                                      : [...leftOut, text],
                                  )
                                }
                                label={
                                  <span>
                                    <CellText text={text} /> <small>{formatCount(count)}</small>
                                  </span>
                                }
                              />
                            </span>
                          ))}
                          {group.proposal.alternatives.length > 0 && (
                            <span className="muted">
                              just as near: {group.proposal.alternatives.join(", ")}
                            </span>
                          )}
                        </div>
                      ),
                    },
                    {
                      header: "All become",
                      width: 280,
                      cell: ({ index, to, proposal }) => (
                        <Combo
                          label={`New value for ${proposal.to}`}
                          value={to}
                          options={[
                            ...new Set([
                              proposal.to,
                              ...proposal.alternatives,
                              ...Object.keys(proposal.values),
                            ]),
                          ]}
                          onChange={(next) => choose(index, next, true)}
                        />
                      ),
                    },
                  ]}
                />
              )
            }
          </Loaded>
        )}
      </div>
    </Dialog>
  );
}
