import { X } from "lucide-react";
import { Button, Checkbox, Combo, Input, Select } from "@/ui";
import { textOf } from "../draft/flow";
import { ChoiceInput, ListInput } from "../forms/inputs";
import { useSurroundings } from "../forms/surroundings";
import { useForms, useSheet, withFields } from "../queries";
import styles from "./Pointing.module.css";
import { asValues, type Clause, clauseOf, useFacets } from "./queries";

const TIMES: Record<string, string> = {
  date: "such as 2026-01-31",
  time: "such as 09:30:00",
  timestamp: "such as 2026-01-31T09:30:00Z",
};
const OF_TIMES: Partial<Record<Clause["test"], string>> = {
  greater: "is after",
  at_least: "is on or after",
  less: "is before",
  at_most: "is on or before",
};

interface Props {
  number: number;
  clause: Clause;
  onChange: (clause: Clause) => void;
  onRemove: () => void;
}

/** One line of a condition. The column's own values are on offer. */
export function ClauseInput({ number, clause, onChange, onRemove }: Props) {
  const { inputView } = useSurroundings();
  const forms = useForms().data;
  const columns = withFields(useSheet(inputView).data?.grid);
  const names = columns.map(({ name }) => name);
  const { column, test, values, ofColumn, anyCase } = clause;
  const type = columns.find(({ name }) => name === column)?.type ?? "any";
  const isText = type === "string" || type === "any";
  const tests = forms?.tests.filter((each) => isText || each.takes !== "text" || each.test === test) ?? [];
  const offer = tests.find((each) => each.test === test);
  const takes = offer?.takes ?? "nothing";
  const typed = takes === "value" && !ofColumn ? (values[0] ?? "") : "";
  const facets = useFacets(inputView, names.includes(column) ? column : "", typed).data;
  const known = facets?.values.map(({ text }) => text) ?? [];

  const label = `Value ${number}`;
  const setValues = (...next: Clause["values"]) => onChange({ ...clause, values: next });
  const first = { label, value: values[0] ?? "", required: true };

  function chooseTest(next: Clause["test"]) {
    const wanted = tests.find((each) => each.test === next)?.takes;
    const typedIn = ["value", "list", "range", "text"];
    const carries =
      wanted === takes || (!ofColumn && typedIn.includes(takes) && typedIn.includes(wanted ?? ""));
    const kept = wanted === "list" ? values.filter((value) => value !== "") : values.slice(0, 1);
    onChange({ ...clause, test: next, values: carries ? kept : [], ofColumn: ofColumn && carries });
  }

  const choice = (choices: string[], unset: string) => (
    <ChoiceInput
      {...first}
      value={first.value || undefined}
      choices={choices}
      unset={unset}
      onChange={(next) => setValues(textOf(next))}
    />
  );
  const end = (at: 0 | 1, name: string) => (
    <Input
      required
      aria-label={`${label}: ${name}`}
      placeholder={TIMES[type]}
      value={values[at] ?? ""}
      onChange={({ target }) => setValues(...[values[0] ?? "", values[1] ?? ""].with(at, target.value))}
    />
  );
  const inputs = {
    nothing: null,
    value: ofColumn ? (
      choice(names, "Choose a column…")
    ) : (
      <Combo {...first} options={known} placeholder={TIMES[type] ?? "a value"} onChange={setValues} />
    ),
    text: <Combo {...first} options={[]} placeholder="some text" onChange={setValues} />,
    list: (
      <ListInput
        label={label}
        required
        value={values}
        options={known}
        read={String}
        placeholder="Add a value…"
        onChange={(next = []) =>
          setValues(...asValues(next.map((item) => (item === null ? null : textOf(item)))))
        }
      />
    ),
    range: (
      <div className="row">
        {end(0, "from")} and {end(1, "to")}
      </div>
    ),
    meaning: choice(forms?.meanings ?? [], "Choose…"),
    pattern: choice(facets?.patterns.map(({ text }) => text) ?? [], "Choose a pattern…"),
  };
  return (
    <div className={styles.card}>
      <div className={styles.line}>
        <ChoiceInput
          label={`Column ${number}`}
          required={number > 1}
          value={column || undefined}
          choices={names}
          unset="Choose a column…"
          onChange={(next) =>
            onChange(column ? clauseOf(textOf(next), test) : { ...clause, column: textOf(next) })
          }
        />
        <Button variant="quiet" icon={X} aria-label={`Remove condition ${number}`} onClick={onRemove} />
      </div>
      {column && (
        <>
          <Select
            aria-label={`Test ${number}`}
            value={test}
            onChange={({ target }) => chooseTest(target.value as Clause["test"])}
          >
            {tests.map((each) => (
              <option key={each.test} value={each.test}>
                {(type in TIMES && OF_TIMES[each.test]) || each.label}
              </option>
            ))}
          </Select>
          {inputs[takes]}
          <div className={styles.switches}>
            {takes === "value" && (
              <Checkbox
                label="Another column"
                checked={ofColumn}
                onChange={({ target }) => onChange({ ...clause, values: [], ofColumn: target.checked })}
              />
            )}
            {offer?.anyCase && (isText || anyCase) && (
              <Checkbox
                label="Ignore case"
                checked={anyCase}
                onChange={({ target }) => onChange({ ...clause, anyCase: target.checked })}
              />
            )}
          </div>
        </>
      )}
    </div>
  );
}
