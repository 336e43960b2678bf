import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Combo, Input, OwnControl, Select } from "@/ui";
import { isMapping, type Mapping, textOf, unquoted, type Value } from "../draft/flow";
import { readYaml } from "../draft/yaml";
import { CellText } from "../grid/CellText";
import styles from "./Forms.module.css";

export interface Editing<T = Value> {
  value: T | undefined;
  onChange: (value: T | undefined) => void;
  /** Needed unless a Field of its own is around it. */
  label?: string;
}

/** Typed text as a value: 5 is a number, and "5" in quotes is text. */
export function literal(text: string): Value {
  const written = /^["'[{]/.test(text) ? readYaml(text) : undefined;
  return written === undefined ? unquoted(text) : written;
}

/** The text that {@link literal} reads as this value. */
function spelling(value: Value | undefined, nested = false): string {
  if (Array.isArray(value)) return `[${value.map((item) => spelling(item, true)).join(", ")}]`;
  if (isMapping(value))
    return `{${Object.entries(value)
      .map(([key, inner]) => `${spelling(key, true)}: ${spelling(inner, true)}`)
      .join(", ")}}`;
  if (typeof value !== "string") return textOf(value);
  return literal(value) === value && (nested ? /^\w+$/ : /./).test(value) ? value : JSON.stringify(value);
}

export function LiteralInput({
  value,
  onChange,
  label,
  placeholder,
  numeric,
}: Editing & { placeholder?: string; numeric?: boolean }) {
  // What is typed stays as it is, though half a list or a quote may read as something else.
  const [typed, setTyped] = useState<{ text: string; as: string } | null>(null);
  return (
    <Input
      aria-label={label}
      placeholder={placeholder}
      inputMode={numeric ? "decimal" : undefined}
      value={typed?.as === spelling(value) ? typed.text : spelling(value)}
      onChange={({ target }) => {
        const next = target.value === "" ? undefined : literal(numeric ? target.value.trim() : target.value);
        setTyped({ text: target.value, as: spelling(next) });
        onChange(next);
      }}
    />
  );
}

export function ChoiceInput({
  value,
  onChange,
  label,
  choices,
  unset,
}: Editing & { choices: string[]; unset: string }) {
  const all = value === undefined || choices.includes(textOf(value)) ? choices : [textOf(value), ...choices];
  return (
    <Select
      aria-label={label}
      value={textOf(value)}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">{unset}</option>
      {all.map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </Select>
  );
}

interface ListProps extends Editing<Value[]> {
  options: string[];
  placeholder: string;
  read: (text: string) => Value;
}

/** Several values, each a chip. */
export function ListInput({ value = [], onChange, options, placeholder, read }: ListProps) {
  const [text, setText] = useState("");
  const change = (items: Value[]) => onChange(items.length > 0 ? items : undefined);
  return (
    <>
      {value.length > 0 && (
        <ul className={styles.chips}>
          {value.map((item, index) => (
            <li key={index}>
              <span className="truncate">
                <CellText text={textOf(item)} />
              </span>
              <button
                type="button"
                aria-label={`Remove ${textOf(item)}`}
                onClick={() => change(value.toSpliced(index, 1))}
              >
                <X />
              </button>
            </li>
          ))}
        </ul>
      )}
      <Combo
        value={text}
        placeholder={placeholder}
        options={options.filter((option) => !value.includes(option))}
        onChange={setText}
        onDone={(item) => {
          setText("");
          change([...value, read(item)]);
        }}
      />
    </>
  );
}

interface PairsProps extends Editing<Mapping> {
  label: string;
  keyOptions?: string[];
  keyPlaceholder?: string;
  sign?: string;
  /** The input for one key's value. */
  children: (editing: Editing & { label: string }, key: string) => ReactNode;
}

/** Keys with their values, a row each. */
export function PairsInput({
  value,
  onChange,
  label,
  keyOptions = [],
  keyPlaceholder,
  sign = "→",
  children,
}: PairsProps) {
  // A row may lack its key or its value for a while, which a mapping cannot.
  const [rows, setRows] = useState<[string, Value | undefined][]>(() =>
    value && Object.keys(value).length > 0 ? Object.entries(value) : [["", undefined]],
  );
  function change(next: typeof rows) {
    setRows(next);
    const whole = next.filter(([, inner]) => inner !== undefined);
    onChange(whole.length > 0 ? Object.fromEntries(whole) : undefined);
  }
  return (
    <>
      {rows.map(([key, inner], index) => (
        <div key={index} className={styles.pair}>
          <Combo
            label={`${label}: key ${index + 1}`}
            placeholder={keyPlaceholder}
            value={key}
            options={keyOptions}
            onChange={(next) => change(rows.with(index, [next, inner]))}
          />
          <span className="muted">{sign}</span>
          {children(
            {
              label: `${label}: value ${index + 1}`,
              value: inner,
              onChange: (next) => change(rows.with(index, [key, next])),
            },
            key,
          )}
          <Button
            variant="quiet"
            icon={X}
            aria-label={`${label}: remove row ${index + 1}`}
            onClick={() => change(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button
        variant="quiet"
        icon={Plus}
        className={styles.more}
        onClick={() => setRows([...rows, ["", undefined]])}
      >
        Add a row
      </Button>
    </>
  );
}

/** What becomes of a row on which a step fails. */
export function OnErrorInput({ value, onChange }: Editing) {
  const fallback = isMapping(value);
  return (
    <>
      <Select
        value={fallback ? "value" : textOf(value)}
        onChange={({ target }) =>
          onChange(target.value === "value" ? { value: null } : target.value || undefined)
        }
      >
        <option value="">Reject the row</option>
        <option value="clear">Clear the cell</option>
        <option value="value">Use another value</option>
        <option value="fail">Stop the flow</option>
      </Select>
      {fallback && (
        <OwnControl>
          <LiteralInput
            label="The other value"
            value={value.value ?? undefined}
            onChange={(next) => onChange({ value: next ?? null })}
          />
        </OwnControl>
      )}
    </>
  );
}
