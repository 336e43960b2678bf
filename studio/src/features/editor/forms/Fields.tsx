import { type ReactNode, useState } from "react";
import type { Schemas } from "@/api/client";
import { Checkbox, Combo, Field, Input } from "@/ui";
import { CodeEditor } from "@/ui/CodeEditor";
import { isMapping, listOf, type Mapping, textOf, type Value } from "../draft/flow";
import { readsTopics } from "../draft/naming";
import { ConditionInput } from "../pointing/ConditionInput";
import { TotalsInput } from "../pointing/TotalsInput";
import { type Remark, remarksAt, useDatasetColumns, useForms, useSheet, withFields } from "../queries";
import { DatasetPicker } from "./DatasetPicker";
import { ExpressionInput } from "./ExpressionInput";
import styles from "./Forms.module.css";
import { Group } from "./Group";
import {
  ChoiceInput,
  type Editing,
  ListInput,
  literal,
  LiteralInput,
  OnErrorInput,
  PairsInput,
  WayInput,
} from "./inputs";
import { OrderInput } from "./OrderInput";
import { inFormWords } from "./problems";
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

const keyIn = (value: Mapping, { name, alias }: Declared) =>
  alias && value[alias] !== undefined ? alias : name;

/** Whether a key that has no value yet is of any use here. */
function applies({ look }: Declared, value: Mapping, onTopic: boolean): boolean {
  const [key = "", wanted] = look.when.split("=");
  if (wanted !== undefined && !wanted.split(",").includes(textOf(value[key]))) return false;
  return onTopic || (look.use !== "topic" && look.use !== "rare_topic");
}

/** The form of a declared record: an input for each key that applies, chosen by the key's type. */
export function Fields({ fields, value, onChange, problems }: Props) {
  const onTopic = readsTopics(useSurroundings().flow);
  const isGiven = (field: Declared) => value[keyIn(value, field)] !== undefined;
  const matters = (field: Declared) => isGiven(field) || remarksAt(problems, keyIn(value, field)).length > 0;
  const ways = [...new Set(fields.map(({ look }) => look.way))].filter(Boolean);
  const [way, setWay] = useState(
    fields.find((field) => field.look.way && isGiven(field))?.look.way ?? ways[0],
  );
  const shown = fields.filter(
    (field) => matters(field) || (applies(field, value, onTopic) && [way, ""].includes(field.look.way)),
  );
  const isRare = ({ look: { use } }: Declared) =>
    use.startsWith("rare") || (use === "mostly_topic" && !onTopic);
  const rare = shown.filter(isRare);

  function chooseWay(next: string) {
    const left = fields.filter((field) => field.look.way && field.look.way !== next && isGiven(field));
    const changes: Mapping = Object.fromEntries(left.map((field) => [keyIn(value, field), undefined]));
    // To keep and to remove rows is asked by the same condition.
    const condition = left.find(({ look }) => look.builder === "condition");
    const heir = fields.find(({ look }) => look.way === next && look.builder === "condition");
    if (condition && heir) changes[heir.name] = value[condition.name];
    setWay(next);
    if (left.length > 0) onChange({ ...value, ...changes });
  }

  function inputOf(field: Declared) {
    const { name, alias } = field;
    const key = keyIn(value, field);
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
  }

  const inputs = shown.filter((field) => !isRare(field));
  const firstOfWay = inputs.findIndex(({ look }) => look.way);
  const how = way && <WayInput key="how" ways={ways} value={way} onChange={chooseWay} />;
  return (
    <>
      {inputs.map<ReactNode>(inputOf).toSpliced(Math.max(0, firstOfWay), 0, how)}
      {rare.length > 0 && (
        <Group label="More options" open={rare.some(matters)}>
          {rare.map(inputOf)}
        </Group>
      )}
    </>
  );
}

function OneField({ field, problems, ...editing }: Editing & { field: Declared; problems: Remark[] }) {
  const { name, input, otherwise } = field;
  const { label, hint: help, builder } = field.look;
  const { value, onChange } = editing;
  const error = problems[0] && inFormWords(problems[0], input.fields);
  if (input.kind === "boolean") {
    const usual = otherwise === "true";
    return (
      <div>
        <Checkbox
          label={label}
          checked={value === undefined ? usual : value === true}
          onChange={({ target }) => onChange(target.checked === usual ? undefined : target.checked)}
        />
        {(error ?? help) && <p className={styles.help}>{error ?? help}</p>}
      </div>
    );
  }
  if (input.kind === "declared") {
    const inner = isMapping(value) ? value : {};
    const change = (next: Mapping) =>
      onChange(Object.values(next).some((each) => each !== undefined) ? next : undefined);
    const whole = problems.find(({ path }) => path.length === 0);
    return (
      <Group label={label} open={field.required || value !== undefined}>
        <p className={styles.help}>{whole ? inFormWords(whole, input.fields) : help}</p>
        <Fields fields={input.fields} value={inner} onChange={change} problems={problems} />
      </Group>
    );
  }
  const several =
    ["map", "mapping", "expression"].includes(input.kind) ||
    name === "code" ||
    builder !== "none" ||
    isOrder(input);
  return (
    <Field label={label} help={help} error={error} group={several}>
      <Control field={field} input={input} problems={problems} {...editing} />
    </Field>
  );
}

const isOrder = ({ of }: Schemas["FormInput"]) => of[0]?.kind.includes("descending") ?? false;

function Control({
  field,
  input,
  problems,
  ...editing
}: Editing & { field: Declared; input: Schemas["FormInput"]; problems: Remark[] }) {
  const { pending, apply } = useSurroundings();
  const { name, otherwise, required, look } = field;
  const { value, onChange, label } = editing;
  const item = input.of[0];
  const options = useOptions(field, item ?? input);
  const ownColumns = useOwnColumns();
  const text = textOf(value);
  const setText = (next: string) => onChange(next || (look.starts === "''" ? "" : undefined));
  const usual = /^(''|\[]|\{})?$/.test(otherwise) ? undefined : otherwise;
  const { kind } = input;

  if (name === "dataset") return <DatasetPicker value={text} onChange={setText} />;
  if (look.builder === "condition")
    return (
      <ConditionInput
        label={look.label}
        optional={!required && !look.way}
        value={text}
        problems={problems}
        onChange={setText}
      />
    );
  if (look.builder === "total")
    return <TotalsInput named={kind === "map"} problems={problems} {...editing} />;
  if (isOrder(input)) return <OrderInput columns={ownColumns} value={listOf(value)} onChange={onChange} />;
  if (name === "on_error") return <OnErrorInput {...editing} />;
  if (kind === "dplyr code")
    return (
      <ExpressionInput
        language="dplyr"
        look="box"
        label={look.label}
        value={text}
        problems={problems}
        onChange={setText}
      />
    );
  if (name === "code") return <CodeEditor look="box" label={look.label} value={text} onChange={setText} />;
  if (kind === "expression" || (pending?.part === "targets" && name === "key")) {
    return (
      <ExpressionInput
        label={label ?? look.label}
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
        words={look.choices}
        unset={
          required || look.way ? "Choose…" : usual ? `${look.choices[usual] ?? usual} (default)` : "Default"
        }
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
        eager={options.length === 0}
        placeholder={options.length > 0 ? "Add…" : "Type, then press Enter"}
      />
    );
  }
  if (kind === "map" || kind === "mapping") {
    const named = item?.kind === "expression" || item === undefined;
    return (
      <PairsInput
        label={look.label}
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
  return withFields(useSheet(useSurroundings().inputView).data?.grid).map(({ name }) => name);
}

function useOptions({ name, help, required }: Declared, { kind, choices }: Schemas["FormInput"]): string[] {
  const { pending, flow } = useSurroundings();
  const own = useOwnColumns();
  const ofDataset = useDatasetColumns(pending?.value.dataset);
  const meanings = useForms().data?.meanings ?? [];
  if (name === "meaning") return [...Object.keys(flow.meanings ?? {}), ...meanings];
  if (kind === "time_zone") return ["UTC", ...Intl.supportedValuesOf("timeZone")];
  if (name === "keys" || name === "partition_by") return own;
  if (!kind.startsWith("column")) return choices;
  // A declaration says only that a column's name is wanted. Whose it is follows from its words.
  if (help.includes("dataset's")) return ofDataset;
  if (["into", "to", "flag", "position"].includes(name) && !required) return [];
  if (name.endsWith("into")) return [];
  return own;
}
