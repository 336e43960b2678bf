import { useMutation, useQueries, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { api, http, rawBody, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { Combo, Field, FileDrop, Segments, TextArea, titleOf } from "@/ui";
import { type Mapping, textOf } from "../draft/flow";
import { nameOf, type Place, placeOf } from "../draft/naming";
import { useConnections, useIsIceberg, useTopics } from "../queries";
import { DatasetPicker } from "./DatasetPicker";
import { FileReading } from "./FileReading";
import styles from "./Forms.module.css";
import { ChoiceInput } from "./inputs";

export const FILE_FORMATS = "CSV, TSV, Excel, JSON, JSON Lines, Avro, Parquet or logs";

const SOURCES: Place[] = ["file", "topic", "table", "dataset", "flow"];
const MOST_SCHEMAS = 50;

interface Props {
  value: Mapping;
  onChange: (value: Mapping) => void;
  /** What is wrong with the choice. */
  error?: string;
}

/** Puts a file into the server's workspace, and gives the source that reads it. */
export function useUpload() {
  const project = useProject();
  return useMutation({
    mutationFn: async (file: File): Promise<Mapping> => {
      const request = { params: { path: { project }, query: { name: file.name } }, ...rawBody(file) };
      return { file: (await unwrap(http.POST("/api/projects/{project}/files", request))).path };
    },
  });
}

/** The source with another file, which is read in the same way. A format goes with its extension. */
function withFile(source: Mapping, file: string): Mapping {
  const extension = (path: string) => /\.\w+(?=(\.gz)?$)/i.exec(path)?.[0].toLowerCase();
  const format = extension(file) === extension(textOf(source.file)) ? source.format : undefined;
  return { ...source, file, connection: undefined, format };
}

export function PlacePicker({ places, value, onChange }: Props & { places: Place[] }) {
  const options = places.map((place) => ({ value: place, label: titleOf(place) }));
  const found = placeOf(value) ?? "file";
  const place = found === "query" ? "table" : found;
  // A look at another kind must not cost what was filled in for this one.
  const visited = useRef(new Map<Place, Mapping>());

  function choose(next: Place) {
    visited.current.set(place, value);
    const { columns, when, description, input } = value;
    onChange({ ...(visited.current.get(next) ?? { [next]: "" }), columns, when, description, input });
  }

  return (
    <div className={styles.places}>
      <Segments label="Kind" value={place} options={options} onChange={choose} />
    </div>
  );
}

/** Chooses what a flow reads. */
export function SourcePicker({ value, onChange, error, places = SOURCES }: Props & { places?: Place[] }) {
  const project = useProject();
  const place = placeOf(value) ?? "file";
  const name = nameOf(value);
  const upload = useUpload();
  const topics = useTopics(place === "topic").data ?? [];
  const flows =
    api.useQuery("get", "/api/flows", { params: { query: { project } } }, { enabled: place === "flow" })
      .data ?? [];
  const { mutate: findFormat } = useMutation({
    mutationFn: (topic: string) =>
      unwrap(
        http.GET("/api/projects/{project}/editor/topics/{topic}", { params: { path: { project, topic } } }),
      ),
  });

  function chooseTopic(topic: string) {
    onChange({ ...value, topic });
    if (topics.includes(topic)) {
      findFormat(topic, {
        onSuccess: ({ format, envelope, delimiter }) =>
          onChange({
            ...value,
            topic,
            format: format === "json" ? undefined : format,
            envelope: envelope ?? undefined,
            delimiter: delimiter ?? undefined,
          }),
      });
    }
  }

  return (
    <>
      <PlacePicker places={places} value={value} onChange={onChange} />
      {place === "file" && (
        <>
          <FileDrop
            compact={name !== ""}
            label={name ? "Drop another file here, or click" : "Drop a file here, or click to choose one"}
            hint={name ? undefined : FILE_FORMATS}
            busy={upload.isPending}
            onFile={(file) =>
              upload.mutate(file, { onSuccess: (source) => onChange(withFile(value, nameOf(source))) })
            }
          />
          <OnConnection place="file" value={value} onChange={onChange} error={error} takesMany />
          <FileReading source={value} onChoose={(options) => onChange({ ...value, ...options })} />
        </>
      )}
      {place === "topic" && value.topic !== undefined && (
        <Field
          label="Topic"
          help="A live stream of records. The flow cleans them as they arrive."
          error={error}
        >
          <Combo value={name} options={topics} placeholder="Choose a topic…" onChange={chooseTopic} />
        </Field>
      )}
      {(place === "table" || place === "query") && (
        <OnConnection place="table" value={value} onChange={onChange} error={error} takesQuery />
      )}
      {place === "dataset" && (
        <Field label="Dataset" error={error}>
          <DatasetPicker value={name} onChange={(dataset) => onChange({ ...value, dataset })} />
        </Field>
      )}
      {place === "flow" && (
        <Field label="Flow" help="What a published flow writes." error={error}>
          <ChoiceInput
            value={name || undefined}
            choices={flows.map((flow) => flow.name)}
            unset="Choose a flow…"
            onChange={(flow) => onChange({ ...value, flow: flow ?? "" })}
          />
        </Field>
      )}
    </>
  );
}

/** A file or a table and its connection, with what the connection holds on offer. */
export function OnConnection({
  place,
  value,
  onChange,
  error,
  takesQuery,
  takesMany,
}: Props & { place: "file" | "table"; takesQuery?: boolean; takesMany?: boolean }) {
  const project = useProject();
  const connections = useConnections().data?.map(({ name }) => name) ?? [];
  const connection = textOf(value.connection);
  // Iceberg takes no query. One that the flow has stays in sight, with its refusal.
  const lacksQueries = useIsIceberg(connection) && value.query === undefined;
  const name = textOf(value[place]);
  const folder = place === "file" ? name.replace(/[^/]*$/, "") : "";
  const inWorkspace = api.useQuery(
    "get",
    "/api/projects/{project}/files",
    { params: { path: { project }, query: { folder } } },
    { enabled: place === "file" && !connection },
  );
  const browse = (path: string) =>
    api.queryOptions(
      "get",
      "/api/projects/{project}/connections/{name}/browse",
      { params: { path: { project, name: connection }, query: { path } } },
      { enabled: connection !== "" },
    );
  // A database lists its schemas first, and each of those its tables.
  const items = useQuery(browse(folder)).data?.items ?? [];
  const schemas = items.filter(({ kind }) => kind === "schema");
  const inSchemas = useQueries({ queries: schemas.slice(0, MOST_SCHEMAS).map(({ path }) => browse(path)) });
  const options = connection
    ? [...items, ...inSchemas.flatMap(({ data }) => data?.items ?? [])]
        .filter(({ kind }) => kind !== "schema")
        .map(({ path }) => path)
    : inWorkspace.data;
  const pathHelp = [
    connection ? "" : "A path in the server's workspace.",
    takesMany ? "A folder, or a pattern such as 2026/*.csv, reads many files as one table." : "",
  ]
    .join(" ")
    .trim();
  const help =
    place === "table" && connections.length === 0 ? "Add a database under Connections first." : undefined;
  return (
    <>
      {(place === "table" || connections.length > 0) && (
        <Field label="Connection" help={help}>
          <ChoiceInput
            value={value.connection}
            choices={connections}
            unset={place === "file" ? "The server's workspace" : "Choose a connection…"}
            onChange={(next) => onChange({ ...value, connection: next })}
          />
        </Field>
      )}
      <Field
        label={titleOf(place)}
        error={value.query === undefined ? error : undefined}
        help={place === "file" && pathHelp !== "" ? pathHelp : undefined}
      >
        <Combo
          value={name}
          options={options ?? []}
          onChange={(next) => onChange({ ...value, query: undefined, [place]: next })}
        />
      </Field>
      {takesQuery && !lacksQueries && (
        <Field
          label="Or a query"
          help="A SELECT statement. It runs when you leave this field."
          error={value.query === undefined ? undefined : error}
        >
          <TextArea
            key={name}
            defaultValue={textOf(value.query)}
            onBlur={({ target }) =>
              target.value.trim() && onChange({ ...value, table: undefined, query: target.value })
            }
          />
        </Field>
      )}
    </>
  );
}
