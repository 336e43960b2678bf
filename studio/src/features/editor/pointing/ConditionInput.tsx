import { useQuery, useQueryClient } from "@tanstack/react-query";
import { MousePointerClick, Plus, SquareFunction } from "lucide-react";
import { useState } from "react";
import { Button, Loaded, Segments } from "@/ui";
import { ExpressionInput } from "../forms/ExpressionInput";
import { useSurroundings } from "../forms/surroundings";
import type { Remark } from "../queries";
import { ClauseInput } from "./ClauseInput";
import styles from "./Pointing.module.css";
import { clauseOf, type Condition, formsQuery } from "./queries";
import { useWriter } from "./useWriter";

const JOINS = [
  { value: "all", label: "All of these" },
  { value: "any", label: "Any of these" },
] as const;

interface Props {
  label: string;
  value: string;
  problems: Remark[];
  onChange: (expression: string) => void;
}

/** A condition, built from columns, tests and values. One that says more than those can is a formula. */
export function ConditionInput({ optional, ...props }: Props & { optional: boolean }) {
  const { project, selection } = useSurroundings();
  const [given] = useState(props.value);
  const read = useQuery({ ...formsQuery(project, given), enabled: given !== "" });
  // A begun clause asks for its value, which would hold up a form that needs no condition.
  const column = optional ? "" : (selection?.columns[0] ?? "");
  const blank = { any: false, clauses: [clauseOf(column, "is")] };
  if (given === "") return <Builder {...props} start={blank} blank={blank} />;
  return (
    <Loaded query={read}>{({ condition }) => <Builder {...props} start={condition} blank={blank} />}</Loaded>
  );
}

function Builder({
  start,
  blank,
  onChange,
  ...formula
}: Props & { start: Condition | null; blank: Condition }) {
  const { project, apply } = useSurroundings();
  const client = useQueryClient();
  const write = useWriter(onChange);
  const [form, setForm] = useState(start);
  const [tooRich, setTooRich] = useState<string | null>(null);

  function change(next: Condition) {
    setForm(next);
    write([next], [], ([expression = ""]) => expression);
  }

  async function toForm() {
    const { value } = formula;
    const found = value.trim() ? (await client.fetchQuery(formsQuery(project, value))).condition : blank;
    setForm(found);
    setTooRich(found ? null : value);
  }

  if (!form) {
    return (
      <>
        <ExpressionInput {...formula} onChange={(typed) => write([], [], () => typed)} onEnter={apply} />
        <div className={styles.links}>
          <Button variant="quiet" icon={MousePointerClick} onClick={toForm}>
            Build it from columns
          </Button>
        </div>
        {tooRich === formula.value && (
          <p role="status" className="muted">
            This formula says more than columns, tests and values can. Clear it to start again.
          </p>
        )}
      </>
    );
  }
  const { any, clauses } = form;
  return (
    <>
      {clauses.length > 1 && (
        <Segments
          label="What must hold"
          value={any ? "any" : "all"}
          options={JOINS}
          onChange={(next) => change({ clauses, any: next === "any" })}
        />
      )}
      {clauses.map((clause, index) => (
        <ClauseInput
          key={index}
          number={index + 1}
          clause={clause}
          onChange={(next) => change({ any, clauses: clauses.with(index, next) })}
          onRemove={() =>
            change({ any, clauses: clauses.length > 1 ? clauses.toSpliced(index, 1) : [clauseOf("", "is")] })
          }
        />
      ))}
      <div className={styles.links}>
        <Button
          variant="quiet"
          icon={Plus}
          onClick={() => setForm({ any, clauses: [...clauses, clauseOf("", "is")] })}
        >
          Add a condition
        </Button>
        <Button variant="quiet" icon={SquareFunction} onClick={() => setForm(null)}>
          Write a formula
        </Button>
      </div>
    </>
  );
}
