import { Plus, SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, Checkbox, Field, IconButton, Input, Notice, Select, sentence } from "@/ui";
import { listOf, type Mapping, textOf } from "../editor/draft/flow";
import { ListInput, LiteralInput } from "../editor/forms/inputs";
import { useForms } from "../editor/queries";
import styles from "./Blocks.module.css";
import type { Named } from "./definition";

/** The types of input, each with what its least and greatest bound. */
const BOUNDED: Record<string, string | null> = {
  column: "length",
  columns: "count",
  expression: "length",
  string: "length",
  integer: "value",
  decimal: "value",
  boolean: null,
};

interface Props<T> {
  rows: Named<T>[];
  error?: string;
  onChange: (rows: Named<T>[]) => void;
}

export function Inputs({ rows, error, onChange }: Props<Mapping>) {
  const [opened, setOpened] = useState<number | null>(null);
  return (
    <Section
      noun="input"
      help="Each is a field of the block's form."
      error={error}
      onAdd={() => onChange([...rows, { name: "", value: { type: "string" } }])}
    >
      {rows.map(({ name, value }, index) => {
        const label = `Input ${index + 1}`;
        const set = (keys: Mapping) => onChange(rows.with(index, { name, value: { ...value, ...keys } }));
        return (
          <div key={index} role="group" aria-label={label} className="stack">
            <div className={styles.input}>
              <Input
                aria-label={`${label}: name`}
                placeholder="Name"
                value={name}
                onChange={({ target }) => onChange(rows.with(index, { name: target.value, value }))}
              />
              <TypeSelect
                label={label}
                types={Object.keys(BOUNDED)}
                value={textOf(value.type)}
                onChange={(type) => set(BOUNDED[type] ? { type } : { type, min: undefined, max: undefined })}
              />
              <LiteralInput
                label={`${label}: default`}
                placeholder="No default"
                value={value.default}
                onChange={(next) => set({ default: next })}
              />
              <Button
                variant="quiet"
                icon={SlidersHorizontal}
                aria-expanded={opened === index}
                onClick={() => setOpened(opened === index ? null : index)}
              >
                Rules
              </Button>
              <IconButton
                icon={X}
                label={`Remove input ${index + 1}`}
                onClick={() => {
                  setOpened(null);
                  onChange(rows.toSpliced(index, 1));
                }}
              />
            </div>
            {opened === index && <Rules value={value} set={set} />}
          </div>
        );
      })}
    </Section>
  );
}

function Rules({ value, set }: { value: Mapping; set: (keys: Mapping) => void }) {
  const bounded = BOUNDED[textOf(value.type)];
  const textInput = (key: string) => (
    <Input value={textOf(value[key])} onChange={({ target }) => set({ [key]: target.value || undefined })} />
  );
  return (
    <div className={styles.rules}>
      <Field label="Help beside the field">{textInput("help")}</Field>
      {bounded && (
        <>
          <div className={styles.columns}>
            <Field label={`Least ${bounded}`}>
              <LiteralInput numeric value={value.min} onChange={(min) => set({ min })} />
            </Field>
            <Field label={`Greatest ${bounded}`}>
              <LiteralInput numeric value={value.max} onChange={(max) => set({ max })} />
            </Field>
            <Field label="Pattern to match">{textInput("pattern")}</Field>
          </div>
          <Field label="The only choices">
            <ListInput
              value={listOf(value.choices)}
              options={[]}
              read={String}
              placeholder="Type, then press Enter"
              onChange={(choices) => set({ choices })}
            />
          </Field>
        </>
      )}
      <Checkbox
        label="May be left out"
        checked={value.optional === true}
        onChange={({ target }) => set({ optional: target.checked || undefined })}
      />
    </div>
  );
}

export function Outputs({ rows, error, onChange }: Props<string>) {
  const formula = useForms().data?.steps.find(({ op }) => op === "formula");
  const types = formula?.fields.find(({ name }) => name === "type")?.input.choices ?? [];
  return (
    <Section
      noun="output"
      help="The columns that it writes. $name takes the name from an input."
      error={error}
      onAdd={() => onChange([...rows, { name: "", value: "string" }])}
    >
      {rows.map(({ name, value }, index) => (
        <div key={index} className={styles.input}>
          <Input
            aria-label={`Output ${index + 1}: name`}
            placeholder="Column"
            value={name}
            onChange={({ target }) => onChange(rows.with(index, { name: target.value, value }))}
          />
          <TypeSelect
            label={`Output ${index + 1}`}
            types={types}
            value={value}
            onChange={(type) => onChange(rows.with(index, { name, value: type }))}
          />
          <IconButton
            icon={X}
            label={`Remove output ${index + 1}`}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
    </Section>
  );
}

function TypeSelect({
  label,
  types,
  value,
  onChange,
}: {
  label: string;
  types: string[];
  value: string;
  onChange: (type: string) => void;
}) {
  return (
    <Select aria-label={`${label}: type`} value={value} onChange={({ target }) => onChange(target.value)}>
      {[...new Set([...types, value])].map((type) => (
        <option key={type}>{type}</option>
      ))}
    </Select>
  );
}

function Section({
  noun,
  help,
  error,
  onAdd,
  children,
}: {
  noun: string;
  help: string;
  error?: string;
  onAdd: () => void;
  children: ReactNode;
}) {
  return (
    <div className={styles.section}>
      <div className="row">
        <h2>{sentence(noun)}s</h2>
        <span className="grow truncate muted">{help}</span>
        <Button variant="quiet" icon={Plus} onClick={onAdd}>
          Add an {noun}
        </Button>
      </div>
      {children}
      {error && <Notice tone="invalid">{sentence(error)}</Notice>}
    </div>
  );
}
