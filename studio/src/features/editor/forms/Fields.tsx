import type { Schemas } from "@/api/client";
import { Checkbox, Combo, Field, Input, titleOf } from "@/ui";
import { CodeEditor } from "@/ui/CodeEditor";
import { isMapping, listOf, type Mapping, textOf, type Value } from "../draft/flow";
import { type Remark, remarksAt, useDatasetColumns, useForms, useSheet, wordsOf } from "../queries";
import { DatasetPicker } from "./DatasetPicker";
import { ExpressionInput } from "./ExpressionInput";
import styles from "./Forms.module.css";
import {
  ChoiceInput,
  type Editing,
  ListInput,
  literal,
  LiteralInput,
  OnErrorInput,
  PairsInput,
} from "./inputs";
import { useSurroundings } from "./surroundings";

type Declared = Schemas["FormField"];

const NUMBERS = ["number", "whole_number"];
const TEXTS = ["text", "pattern", "date pattern", "duration", "JSONPath"];
const EXAMPLES: Record<string, string> = {
  duration: "such as 30s, 10m or 2h",
  "date pattern": "such as dd/MM/yyyy",
  pattern: "a regular expression",
};

interface Props {
  fields: Declared[];
  value: Mapping;
  onChange: (value: Mapping) => void;
  /** With paths from this mapping. */
  problems: Remark[];
}

/** The form of a declared record: one input for each key, chosen by the key's type. */
export function Fields({ fields, value, onChange, problems }: Props) {
  return fields.map((field) => {
    const { name, alias } = field;
    const key = alias && value[alias] !== undefined ? alias : name;
    function change(next: Value | undefined) {
      // One column is written under the key's second spelling, as people would write it.
      const single = alias !== "" && Array.isArray(next) && next.length === 1;
      const entry: [string, Value | undefined] = single ? [alias, next[0]] : [name, next];
      const entries = Object.entries(value).filter(([each, inner]) => each === key || inner !== undefined);
      onChange(
        Object.fromEntries(
          key in value ? entries.map((old) => (old[0] === key ? entry : old)) : [...entries, entry],
        ),
      );
    }
    return (
      <OneField
        key={name}
        field={field}
        value={value[key]}
        onChange={change}
        problems={remarksAt(problems, key)}
      />
    );
  });
}

function OneField({ field, problems, ...editing }: Editing & { field: Declared; problems: Remark[] }) {
  const { name, help, input, otherwise } = field;
  const { value, onChange } = editing;
  const label = titleOf(name);
  const error = problems[0] && wordsOf(problems[0]);
  if (input.kind === "boolean") {
    const usual = otherwise === "true";
    return (
      <div>
        <Checkbox
          label={label}
          checked={value === undefined ? usual : value === true}
          onChange={({ target }) => onChange(target.checked === usual ? undefined : target.checked)}
        />
        <p className={styles.help}>{error ?? help}</p>
      </div>
    );
  }
  if (input.kind === "declared") {
    const inner = isMapping(value) ? value : {};
    const change = (next: Mapping) =>
      onChange(Object.values(next).some((each) => each !== undefined) ? next : undefined);
    const whole = problems.find(({ path }) => path.length === 0);
    return (
      <details className={styles.group} open={field.required || value !== undefined || undefined}>
        <summary>{label}</summary>
        <p className={styles.help}>{whole ? wordsOf(whole) : help}</p>
        <Fields fields={input.fields} value={inner} onChange={change} problems={problems} />
      </details>
    );
  }
  const several = ["map", "mapping", "expression"].includes(input.kind) || name === "code";
  return (
    <Field label={label} help={help} error={error} group={several}>
      <Control field={field} input={input} problems={problems} {...editing} />
    </Field>
  );
}

function Control({
  field,
  input,
  problems,
  ...editing
}: Editing & { field: Declared; input: Schemas["FormInput"]; problems: Remark[] }) {
  const { pending, apply } = useSurroundings();
  const { name, otherwise, required } = field;
  const { value, onChange, label } = editing;
  const item = input.of[0];
  const options = useOptions(field, item ?? input);
  const ownColumns = useOwnColumns();
  const text = textOf(value);
  const setText = (next: string) => onChange(next || undefined);
  const usual = /^(''|\[]|\{})?$/.test(otherwise) ? undefined : otherwise;
  const { kind } = input;

  if (name === "dataset") return <DatasetPicker value={text} onChange={setText} />;
  if (name === "on_error") return <OnErrorInput {...editing} />;
  if (kind === "dplyr code")
    return (
      <ExpressionInput
        language="dplyr"
        look="box"
        label={titleOf(name)}
        value={text}
        problems={problems}
        onChange={setText}
      />
    );
  if (name === "code") return <CodeEditor look="box" label={titleOf(name)} value={text} onChange={setText} />;
  if (kind === "expression" || (pending?.part === "targets" && (name === "when" || name === "key"))) {
    return (
      <ExpressionInput
        label={label ?? titleOf(name)}
        value={text}
        problems={problems}
        onChange={setText}
        onEnter={apply}
      />
    );
  }
  if (kind === "choice") {
    return (
      <ChoiceInput
        {...editing}
        choices={input.choices}
        unset={required ? "Choose…" : usual ? `${usual} (default)` : "Default"}
      />
    );
  }
  if (kind === "list" && item) {
    const read = NUMBERS.includes(item.kind) || item.kind === "value" ? literal : String;
    return (
      <ListInput
        value={listOf(value)}
        onChange={onChange}
        options={options}
        read={read}
        placeholder={options.length > 0 ? "Add…" : "Type, then press Enter"}
      />
    );
  }
  if (kind === "map" || kind === "mapping") {
    const named = item?.kind === "expression" || item === undefined;
    return (
      <PairsInput
        label={titleOf(name)}
        value={isMapping(value) ? value : undefined}
        onChange={onChange}
        keyOptions={named ? [] : ownColumns}
        sign={item?.kind === "expression" ? "=" : "→"}
      >
        {(inner, key) =>
          item ? (
            <Control
              field={{ ...field, name: "", otherwise: "" }}
              input={item}
              problems={remarksAt(problems, key)}
              {...inner}
            />
          ) : (
            <LiteralInput {...inner} />
          )
        }
      </PairsInput>
    );
  }
  if (options.length > 0 || kind.startsWith("column"))
    return <Combo label={label} value={text} options={options} placeholder={usual} onChange={setText} />;
  if (TEXTS.includes(kind))
    return (
      <Input
        aria-label={label}
        value={text}
        placeholder={usual ?? EXAMPLES[kind]}
        onChange={({ target }) => setText(target.value)}
      />
    );
  return <LiteralInput {...editing} placeholder={usual} numeric={NUMBERS.includes(kind)} />;
}

/** The columns that reach the step or target that is being edited. */
export function useOwnColumns(): string[] {
  return useSheet(useSurroundings().inputView).data?.grid.columns.map(({ name }) => name) ?? [];
}

function useOptions({ name, help }: Declared, { kind, choices }: Schemas["FormInput"]): string[] {
  const { pending, flow } = useSurroundings();
  const own = useOwnColumns();
  const ofDataset = useDatasetColumns(pending?.value.dataset);
  const meanings = useForms().data?.meanings ?? [];
  if (name === "meaning") return [...Object.keys(flow.meanings ?? {}), ...meanings];
  if (kind === "time_zone") return ["UTC", ...Intl.supportedValuesOf("timeZone")];
  if (name === "keys") return own;
  if (!kind.startsWith("column")) return choices;
  // A declaration says only that a column's name is wanted. Whose it is follows from its words.
  if (help.includes("dataset's")) return ofDataset;
  if (["into", "to", "flag"].includes(name)) return [];
  return kind === "column" ? own : [...own, ...own.map((column) => `-${column}`)];
}
