import type { Schemas } from "@/api/client";
import { Combo, Field, Input, Segments, titleOf } from "@/ui";
import { listOf, type Mapping, textOf } from "../draft/flow";
import { nameOf, type Place, placeOf, readsTopics } from "../draft/naming";
import { type Remark, remarksAt, useDatasets, useIsIceberg, useTopics, wordsOf } from "../queries";
import { useEditor } from "../session";
import { Fields } from "./Fields";
import { Group } from "./Group";
import { ListInput } from "./inputs";
import { OnConnection, PlacePicker, SourcePicker } from "./SourcePicker";

// Which options each form offers. Any other that the flow has is shown too, and the server judges all.
const SOURCE_OPTIONS: Partial<Record<Place, string[]>> = {
  file: [
    "format",
    "delimiter",
    "encoding",
    "header",
    "skip",
    "footer",
    "quote",
    "nulls",
    "types",
    "sheet",
    "range",
    "pad",
    "records",
    "columns",
  ],
  topic: ["format", "start", "key_format", "envelope", "delimiter", "header", "quote", "columns"],
  flow: ["start", "columns"],
};
const TARGET_OPTIONS: Partial<Record<Place, string[]>> = {
  file: ["when", "format", "header", "delimiter", "description"],
  topic: [
    "when",
    "format",
    "delimiter",
    "key",
    "key_format",
    "headers",
    "timestamp",
    "subject_strategy",
    "filtered",
    "on_new_column",
    "description",
  ],
  table: ["mode", "keys", "when", "filtered", "on_new_column", "description"],
  dataset: ["mode", "when"],
  connector: ["settings", "when", "format"],
};
/** The options that only some formats have. */
const ONLY_FOR: Record<string, string[]> = {
  delimiter: ["delimited"],
  quote: ["delimited"],
  encoding: ["delimited", "json", "text"],
  header: ["delimited", "xlsx"],
  skip: ["delimited", "xlsx", "text"],
  footer: ["delimited", "xlsx", "text"],
  pad: ["delimited"],
  records: ["json"],
  sheet: ["xlsx"],
  range: ["xlsx"],
};

function familyOf({ format, file }: Mapping): string {
  const name = textOf(format) || (/\.(\w+)(\.gz)?$/i.exec(textOf(file))?.[1]?.toLowerCase() ?? "");
  if (name.includes("json") || (name === "" && file === undefined)) return "json";
  return ["xlsx", "avro", "parquet", "protobuf", "text"].includes(name) ? name : "delimited";
}

/** A key as this place has it: with only its own formats, and with expressions known for what they are. */
function adapted(field: Schemas["FormField"], value: Mapping): Schemas["FormField"] {
  const { name, input } = field;
  const expression = { ...input, kind: "expression" };
  if (name === "timestamp") return { ...field, input: expression };
  if (name === "headers") return { ...field, input: { ...input, of: [expression] } };
  if (name !== "format") return field;
  const lacking = placeOf(value) === "file" ? ["protobuf"] : ["jsonl", "parquet", "xlsx"];
  return { ...field, input: { ...input, choices: input.choices.filter((each) => !lacking.includes(each)) } };
}

interface Props {
  fields: Schemas["FormField"][];
  value: Mapping;
  onChange: (value: Mapping) => void;
  problems: Remark[];
}

const isAboutPlace = (key: string | undefined, value: Mapping) =>
  key === "connection" || key === "input" || key === placeOf(value);

function errorOf({ problems, value }: Props) {
  const problem = problems.find(({ path }) => isAboutPlace(path[0], value));
  return problem && nameOf(value) ? wordsOf(problem) : undefined;
}

function optionsOf({ fields, value }: Props, offered: string[]) {
  const given = Object.keys(value).filter((key) => value[key] !== undefined && !isAboutPlace(key, value));
  const applying = offered.filter((key) => ONLY_FOR[key]?.includes(familyOf(value)) ?? true);
  return [...new Set([...applying, ...given])]
    .flatMap((key) => fields.filter(({ name }) => name === key))
    .map((field) => adapted(field, value));
}

const SEVERAL_TOPICS = ["topics", "topic_pattern"];

/** A source reads one topic, a list of them, or all whose names fit a pattern. */
function SeveralTopics({ value, onChange, problems }: Props) {
  const topics = useTopics().data ?? [];
  const way = SEVERAL_TOPICS.find((key) => value[key] !== undefined) ?? "topic";
  const [problem] = remarksAt(problems, way);
  const error = problem && nameOf(value) ? wordsOf(problem) : undefined;
  const [first = ""] = way === "topic_pattern" ? [] : listOf(value[way]);
  const choose = (next: string) =>
    onChange({
      ...value,
      except_topics: undefined,
      [way]: undefined,
      [next]: next === "topics" ? listOf(first || undefined) : first,
    });
  return (
    <>
      {way === "topics" && (
        <Field label="Topics" error={error}>
          <ListInput
            value={listOf(value.topics)}
            options={topics}
            read={String}
            placeholder="Add…"
            onChange={(next) => onChange({ ...value, topics: listOf(next) })}
          />
        </Field>
      )}
      {way === "topic_pattern" && (
        <Field
          label="Pattern"
          help="A regular expression. New topics that fit it are read too."
          error={error}
        >
          <Input
            value={textOf(value.topic_pattern)}
            onChange={({ target }) => onChange({ ...value, topic_pattern: target.value })}
          />
        </Field>
      )}
      {way === "topic_pattern" && (
        <Field label="But not these topics">
          <ListInput
            value={listOf(value.except_topics)}
            options={topics}
            read={String}
            placeholder="Add…"
            onChange={(next) =>
              onChange({ ...value, except_topics: listOf(next).length > 0 ? listOf(next) : undefined })
            }
          />
        </Field>
      )}
      <Segments
        label="How many topics"
        value={way}
        options={[
          { value: "topic", label: "One topic" },
          { value: "topics", label: "A list" },
          { value: "topic_pattern", label: "A pattern" },
        ]}
        onChange={choose}
      />
    </>
  );
}

export function SourceForm(props: Props) {
  const { value, onChange } = props;
  const options = optionsOf(props, SOURCE_OPTIONS[placeOf(value) ?? "file"] ?? ["columns"]).filter(
    ({ name }) => !SEVERAL_TOPICS.includes(name),
  );
  return (
    <>
      <SourcePicker value={value} onChange={onChange} error={errorOf(props)} />
      {placeOf(value) === "topic" && <SeveralTopics {...props} />}
      <Group label="How it is read" open={options.some(({ name }) => value[name] !== undefined)}>
        <Fields key={placeOf(value)} {...props} fields={options} />{" "}
      </Group>
    </>
  );
}

export function TargetForm(props: Props) {
  const { value, onChange } = props;
  const stream = readsTopics(useEditor().flow);
  const place = placeOf(value) ?? "file";
  const topics = useTopics(stream).data;
  const datasets = useDatasets().data?.map(({ name }) => name);
  const iceberg = useIsIceberg(value.connection) && place === "table";
  const offered = [
    ...(TARGET_OPTIONS[place] ?? []),
    ...(place === "file" ? [stream ? "roll" : "partition_by"] : []),
    ...(iceberg ? ["partition_by", ...(stream ? ["roll"] : [])] : []),
  ];
  const options = optionsOf(props, offered);
  const isMain = ({ name }: Schemas["FormField"]) =>
    ["mode", "keys", "settings", "topics", "topic_from"].includes(name);
  const others = options.filter((field) => !isMain(field));
  return (
    <>
      <PlacePicker
        places={stream ? ["topic", "table", "file", "connector"] : ["file", "table", "dataset"]}
        value={value}
        onChange={onChange}
      />
      {value.topics !== undefined ? null : place === "file" || place === "table" ? (
        <OnConnection place={place} value={value} onChange={onChange} error={errorOf(props)} />
      ) : (
        <Field
          label={titleOf(place)}
          help={props.fields.find(({ name }) => name === place)?.help}
          error={errorOf(props)}
        >
          <Combo
            value={nameOf(value)}
            options={{ topic: topics, dataset: datasets }[place as string] ?? []}
            onChange={(name) => onChange({ ...value, [place]: name })}
          />
        </Field>
      )}
      <Fields key={place} {...props} fields={options.filter(isMain)} />
      <Group
        label="More options"
        open={
          props.problems.some(({ path }) => others.some(({ name }) => name === path[0])) ||
          others.some(({ name }) => value[name] !== undefined)
        }
      >
        <Fields key={place} {...props} fields={others} />
      </Group>
    </>
  );
}
