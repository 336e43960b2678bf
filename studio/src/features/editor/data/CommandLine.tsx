import { useRef, useState } from "react";
import { Button, Combo, Select } from "@/ui";
import { type Mapping, textOf } from "../draft/flow";
import { freeName } from "../draft/naming";
import { ExpressionInput } from "../forms/ExpressionInput";
import { remarksAt, useSheet } from "../queries";
import { useEditor } from "../session";
import { TidyButton } from "../tidy/TidyButton";
import styles from "./Data.module.css";
import { DplyrTemplates } from "./DplyrTemplates";
import { OperationsMenu } from "./OperationsMenu";

/** What the typed text can be: the step that it makes, and the key that holds it. */
const MODES = {
  formula: { label: "Formula", op: "formula", key: "expression", example: "qty * price" },
  keep: { label: "Keep rows", op: "filter", key: "keep", example: "total > 100" },
  drop: { label: "Remove rows", op: "filter", key: "drop", example: "status == 'CANCELLED'" },
  dplyr: {
    label: "dplyr",
    op: "dplyr",
    key: "code",
    example: "filter(qty > 0) %>% mutate(total = qty * price)",
  },
};

type Mode = keyof typeof MODES;

const SIGNS: Record<Mode, string> = { formula: "=", keep: "where", drop: "where", dplyr: "%>%" };

/** The menu of operations, and the line in which a step is typed and previewed. */
export function CommandLine() {
  const { pending, propose, revise, close, apply, sheet, inputView, isReadable } = useEditor();
  const [mode, setMode] = useState<Mode>("formula");
  const [column, setColumn] = useState("");
  const line = useRef<HTMLDivElement>(null);
  const columns = useSheet(inputView).data?.grid.columns.map(({ name }) => name) ?? [];
  const unnamed = freeName("result", columns).replace("-", "_");
  const own = pending?.place === "line" ? pending : null;
  const { key, example } = MODES[mode];
  const text = textOf(own?.value[key]);

  function show(nextMode: Mode, nextColumn: string, nextText: string) {
    setMode(nextMode);
    setColumn(nextColumn);
    const { op, key } = MODES[nextMode];
    const step: Mapping = {
      op,
      column: op === "formula" ? nextColumn || unnamed : undefined,
      [key]: nextText,
    };
    if (nextText) return own ? revise(step) : propose(step, "line");
    if (own) close();
  }

  async function submit() {
    if (own && (await apply())) setColumn("");
  }

  return (
    <div className={styles.commandLine}>
      <OperationsMenu />
      <TidyButton />
      <Select
        aria-label="What the line does"
        className={styles.mode}
        value={mode}
        onChange={({ target }) => show(target.value as Mode, column, text)}
      >
        {Object.entries(MODES).map(([value, { label }]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </Select>
      {mode === "formula" && (
        <div className={styles.target}>
          <Combo
            label="Column to write"
            placeholder={unnamed}
            value={column}
            options={columns}
            onChange={(next) => show(mode, next, text)}
          />
        </div>
      )}
      <span className={styles.sign}>{SIGNS[mode]}</span>
      <div ref={line} className="grow">
        <ExpressionInput
          key={mode}
          label={mode === "dplyr" ? "dplyr command" : "Formula line"}
          language={mode === "dplyr" ? mode : undefined}
          placeholder={`such as ${example}`}
          value={text}
          problems={own ? remarksAt(sheet?.problems, "steps", own.index, key) : []}
          onChange={(next) => show(mode, column, next)}
          onEnter={submit}
        />
      </div>
      {mode === "dplyr" && <DplyrTemplates line={line} />}
      {own && isReadable && (
        <Button variant="primary" onClick={submit}>
          Apply
        </Button>
      )}
    </div>
  );
}
