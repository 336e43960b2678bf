import { useMutation } from "@tanstack/react-query";
import { basedOn, http, rawBody, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { FileDrop, plural, Select } from "@/ui";
import { freeName, slug, stemOf } from "../draft/naming";
import { useDatasets } from "../queries";

/** Chooses one of the project's datasets, or makes a new one of a file. */
export function DatasetPicker({
  value,
  onChange,
}: {
  value: string;
  onChange: (name: string, columns: string[]) => void;
}) {
  const project = useProject();
  const datasets = useDatasets().data ?? [];
  const upload = useMutation({
    mutationFn: async (file: File) => {
      // Datasets' names are shared by all projects.
      const taken = (await unwrap(http.GET("/api/datasets"))).map(({ name }) => name);
      const name = freeName(slug(stemOf(file.name)), taken);
      await http.PUT("/api/datasets/{name}", {
        params: { path: { name }, query: { file: file.name, project } },
        ...rawBody(file, undefined, basedOn(undefined)),
      });
      return unwrap(http.GET("/api/datasets/{name}", { params: { path: { name } } }));
    },
  });
  const choose = (dataset?: Schemas["DatasetReport"]) =>
    dataset &&
    onChange(
      dataset.name,
      dataset.columns.map(({ name }) => name),
    );
  return (
    <>
      <Select
        value={value}
        onChange={({ target }) => choose(datasets.find(({ name }) => name === target.value))}
      >
        {!datasets.some(({ name }) => name === value) && (
          <option value={value}>{value || "Choose a dataset…"}</option>
        )}
        {datasets.map(({ name, rows }) => (
          <option key={name} value={name}>
            {name} ({plural(rows, "row")})
          </option>
        ))}
      </Select>
      <FileDrop
        compact
        label="or upload a new one"
        busy={upload.isPending}
        onFile={(file) => upload.mutate(file, { onSuccess: choose })}
      />
    </>
  );
}
