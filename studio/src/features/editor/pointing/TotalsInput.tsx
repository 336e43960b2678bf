import { useQueries } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button, Input, Loading, Select } from "@/ui";
import { isMapping, textOf, type Value } from "../draft/flow";
import { ExpressionInput } from "../forms/ExpressionInput";
import { ChoiceInput, type Editing } from "../forms/inputs";
import { useSurroundings } from "../forms/surroundings";
import { type Remark, remarksAt, useForms, useSheet, withFields } from "../queries";
import styles from "./Pointing.module.css";
import { formsQuery, type Total } from "./queries";
import { useWriter } from "./useWriter";

const FORMULA = "";
const BLANK: Total = { function: "sum", column: "", percent: "", digits: null };

interface Row {
  /** Null until the user gives one. It then follows from the function and the column. */
  name: string | null;
  /** Null for a formula. */
  form: Total | null;
  expression: string;
}

interface Props extends Editing {
  /** Whether there are several, each with its name, rather than one. */
  named: boolean;
  problems: Remark[];
}

/** Totals, each built from a function and a column, or written as a formula. */
export function TotalsInput(props: Props) {
  const { project } = useSurroundings();
  const [given] = useState(() => {
    const { value } = props;
    const entries = isMapping(value)
      ? Object.entries(value)
      : value === undefined
        ? []
        : [["", value] as const];
    return entries.map(([name, inner]) => ({ name, expression: textOf(inner) }));
  });
  const read = useQueries({ queries: given.map(({ expression }) => formsQuery(project, expression)) });
  if (read.some(({ isPending }) => isPending)) return <Loading />;
  const rows = given.map(({ name, expression }, index): Row => {
    const form = read[index]?.data?.total ?? null;
    return { name: name === usualName(form) ? null : name, form, expression };
  });
  return <Rows {...props} start={rows.length > 0 ? rows : [{ name: null, form: BLANK, expression: "" }]} />;
}

const usualName = (form: Total | null) =>
  form ? [form.column, form.function + form.percent].filter(Boolean).join("_") : "total";

function namesOf(rows: Row[]): string[] {
  const taken = rows.map(({ name }) => name);
  return rows.map(({ name, form }) => {
    let free = name ?? usualName(form);
    for (let repeat = 2; name === null && taken.includes(free); repeat++)
      free = `${usualName(form)}_${repeat}`;
    taken.push(free);
    return free;
  });
}

function Rows({ start, named, value, problems, onChange }: Props & { start: Row[] }) {
  const { inputView, apply } = useSurroundings();
  const offers = useForms().data?.totals ?? [];
  const columns = withFields(useSheet(inputView).data?.grid)
    .map(({ name }) => name)
    .filter((name) => !name.includes("[*]"));
  const [rows, setRows] = useState(start);
  const write = useWriter<Value | undefined>(onChange);
  const names = namesOf(rows);

  function change(next: Row[]) {
    setRows(next);
    const forms = next.flatMap(({ form }) => form ?? []);
    write([], forms, (written) => {
      const expressions = next.map(({ form, expression }) => (form ? written.shift() : expression));
      const entries = namesOf(next)
        .map((name, index) => [name, expressions[index]] as const)
        .filter(([, expression]) => expression);
      return named && entries.length > 0 ? Object.fromEntries(entries) : entries[0]?.[1];
    });
  }

  const cards = rows.map((row, index) => {
    const { form } = row;
    const number = index + 1;
    const name = names[index] ?? "";
    const takes = offers.find((offer) => offer.function === form?.function)?.takes ?? "nothing";
    const revise = (changes: Partial<Row>) => change(rows.with(index, { ...row, ...changes }));
    const reviseForm = (changes: Partial<Total>) => revise({ form: { ...BLANK, ...form, ...changes } });

    function choose(chosen: string) {
      const wanted = offers.find((offer) => offer.function === chosen)?.takes;
      if (!wanted)
        return revise({ form: null, name, expression: textOf(isMapping(value) ? value[name] : value) });
      reviseForm({
        function: chosen,
        percent: wanted === "numbers and percent" ? "90" : "",
        ...(wanted === "nothing" && { column: "" }),
        ...(!wanted.startsWith("numbers") && { digits: null }),
      });
    }

    return (
      <div key={index} className={styles.card}>
        <div className={styles.line}>
          <Select
            aria-label={`Function ${number}`}
            value={form?.function ?? FORMULA}
            onChange={({ target }) => choose(target.value)}
          >
            {offers.map((offer) => (
              <option key={offer.function} value={offer.function}>
                {offer.label}
              </option>
            ))}
            <option value={FORMULA}>A formula</option>
          </Select>
          {named && (
            <Button
              variant="quiet"
              icon={X}
              aria-label={`Remove total ${number}`}
              onClick={() => change(rows.toSpliced(index, 1))}
            />
          )}
        </div>
        {!form && (
          <ExpressionInput
            label={`Formula ${number}`}
            value={row.expression}
            problems={named ? remarksAt(problems, name) : problems}
            onChange={(expression) => revise({ expression })}
            onEnter={apply}
          />
        )}
        <div className={styles.details}>
          {form && takes !== "nothing" && (
            <>
              of
              <ChoiceInput
                label={`Column of total ${number}`}
                required
                value={form.column || undefined}
                choices={columns}
                unset="Choose a column…"
                onChange={(next) => reviseForm({ column: textOf(next) })}
              />
            </>
          )}
          {form && takes === "numbers and percent" && (
            <>
              at
              <Input
                required
                aria-label={`Percent of total ${number}`}
                {...{ type: "number", min: 0, max: 100, step: "any" }}
                value={form.percent}
                onChange={({ target }) => reviseForm({ percent: target.value })}
              />
            </>
          )}
          {form && (takes.startsWith("numbers") || form.digits !== null) && (
            <>
              decimals
              <Input
                aria-label={`Decimals of total ${number}`}
                {...{ type: "number", min: -18, max: 18, placeholder: "all" }}
                value={form.digits ?? ""}
                onChange={({ target }) =>
                  reviseForm({ digits: target.value === "" ? null : Math.trunc(Number(target.value)) })
                }
              />
            </>
          )}
          {named && (
            <>
              called
              <Input
                ref={(input) =>
                  input?.setCustomValidity(names.indexOf(name) < index ? "Another total has this name." : "")
                }
                aria-label={`Name of total ${number}`}
                placeholder={name}
                value={row.name ?? ""}
                onChange={({ target }) => revise({ name: target.value || null })}
              />
            </>
          )}
        </div>
      </div>
    );
  });
  return (
    <>
      {cards}
      {named && (
        <div className={styles.links}>
          <Button
            variant="quiet"
            icon={Plus}
            onClick={() => setRows([...rows, { name: null, form: BLANK, expression: "" }])}
          >
            Add a total
          </Button>
        </div>
      )}
    </>
  );
}
