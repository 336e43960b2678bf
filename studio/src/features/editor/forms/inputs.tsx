import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Combo, Field, Input, OwnControl, Segments, Select } from "@/ui";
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
  words = {},
  unset,
  required,
}: Editing & { choices: string[]; words?: Record<string, string>; unset: string; required?: boolean }) {
  const all = value === undefined || choices.includes(textOf(value)) ? choices : [textOf(value), ...choices];
  return (
    <Select
      aria-label={label}
      required={required}
      value={textOf(value)}
      onChange={({ target }) => onChange(target.value || undefined)}
    >
      <option value="">{unset}</option>
      {all.map((choice) => (
        <option key={choice} value={choice}>
          {Object.hasOwn(words, choice) ? words[choice] : choice}
        </option>
      ))}
    </Select>
  );
}

const SHORT_WAYS = 28;

/** Chooses among keys that exclude each other. */
export function WayInput({
  ways,
  value,
  onChange,
}: {
  ways: string[];
  value: string;
  onChange: (way: string) => void;
}) {
  if (ways.join("").length <= SHORT_WAYS) {
    const options = ways.map((way) => ({ value: way, label: way }));
    return (
      <div className={styles.places}>
        <Segments label="How" value={value} options={options} onChange={onChange} />
      </div>
    );
  }
  return (
    <Field label="How">
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {ways.map((way) => (
          <option key={way}>{way}</option>
        ))}
      </Select>
    </Field>
  );
}

interface ListProps extends Editing<Value[]> {
  options: string[];
  placeholder: string;
  read: (text: string) => Value;
  /** Whether what is being typed counts as the last value already, so that it is previewed. */
  eager?: boolean;
  required?: boolean;
}

/** Several values, each a chip. */
export function ListInput({
  value: all = [],
  onChange,
  options,
  read,
  eager,
  required,
  ...field
}: ListProps) {
  const [{ text, counted }, setTyped] = useState({ text: "", counted: false });
  const value = counted ? all.slice(0, -1) : all;

  function change(items: Value[], typed = text) {
    const next = eager && typed ? [...items, read(typed)] : items;
    setTyped({ text: typed, counted: next !== items });
    if (eager || items !== value) onChange(next.length > 0 ? next : undefined);
  }

  return (
    <>
      {value.length > 0 && (
        <ul className={styles.chips}>
          {value.map((item, index) => (
            <li key={index}>
              <span className="truncate">
                {item === null ? <em>missing</em> : <CellText text={textOf(item)} />}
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
        {...field}
        value={text}
        required={required && value.length === 0}
        options={options.filter((option) => !value.includes(option))}
        onChange={(typed) => change(value, typed)}
        onDone={(item) => change([...value, read(item)], "")}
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
