import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api, http, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { plainly } from "@/ui/wording";

export type View = Schemas["EditorView"];
export type Window = Schemas["EditorWindow"] & Partial<Schemas["EditorLens"]>;
export type Remark = Schemas["EditorRemark"];

/** An answer holds until a dataset or the sample changes; the server keeps it longer than we do. */
const BRIEFLY = { staleTime: 2000, gcTime: 20_000, refetchOnWindowFocus: false, structuralSharing: false };

export const NO_CELLS: Window = { show: "kept", of: null, row: 0, rows: 0, column: 0, columns: 0 };

/** Gives a remark about a source the same path whether or not the flow has others: source, then its name. */
function bySource(remark: Remark): Remark {
  const [first, ...rest] = remark.path;
  if (first === "source") return { ...remark, path: ["source", "source", ...rest] };
  return first === "sources" ? { ...remark, path: ["source", ...rest] } : remark;
}

export const sheetQuery = (project: string, view: View, window: Window) =>
  queryOptions({
    ...BRIEFLY,
    // Under "get", so that any change on the server, such as to a dataset, refreshes it.
    queryKey: ["get", "sheet", project, view, window],
    queryFn: async ({ signal }) => {
      const { together = 1, hidden = [], where = null, opened = [], ...cells } = window;
      const body = { view, window: cells, lens: { together, hidden, where, opened } };
      const request = { params: { path: { project } }, body, signal };
      const report = await unwrap(http.POST("/api/projects/{project}/editor/preview", request));
      return {
        ...report,
        problems: report.problems.map(bySource),
        notes: report.notes.map(bySource),
        view,
        window,
      };
    },
  });

/** A draft's check and a window of its data. The last answer stays until the next is there. */
export const useSheet = (view: View, window = NO_CELLS, enabled = true) =>
  useQuery({ ...sheetQuery(useProject(), view, window), placeholderData: keepPreviousData, enabled });

/** A grid's columns, and then every field inside them. */
export const withFields = (grid?: Schemas["EditorGrid"]) => (grid ? [...grid.columns, ...grid.fields] : []);

export function useSummaries(view: View, columns: string[]) {
  const project = useProject();
  return useQuery({
    ...BRIEFLY,
    queryKey: ["get", "summaries", project, view, columns],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/columns", {
          params: { path: { project } },
          body: { view, columns },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    enabled: columns.length > 0,
  });
}

const useInProject = () => ({ params: { path: { project: useProject() } } });

export const useForms = () =>
  api.useQuery("get", "/api/projects/{project}/editor/forms", useInProject(), { staleTime: Infinity });

export const useTopics = (enabled = true) =>
  api.useQuery("get", "/api/projects/{project}/editor/topics", useInProject(), { enabled });

export const useConnections = () =>
  api.useQuery("get", "/api/projects/{project}/connections", useInProject());

export const useIsIceberg = (connection: unknown) =>
  useConnections()
    .data?.find(({ name }) => name === connection)
    ?.place?.startsWith("the Iceberg catalog") ?? false;

export const useDatasets = () =>
  api.useQuery("get", "/api/datasets", { params: { query: { project: useProject() } } });

/** The names of a dataset's columns. */
export function useDatasetColumns(dataset: unknown): string[] {
  return (
    useDatasets()
      .data?.find(({ name }) => name === dataset)
      ?.columns.map(({ name }) => name) ?? []
  );
}

/** The remarks about what lies at this path in the flow, each with the rest of its own path. */
export const remarksAt = (remarks: Remark[] | undefined, ...path: (string | number)[]): Remark[] =>
  (remarks ?? [])
    .filter((remark) => path.every((key, index) => remark.path[index] === String(key)))
    .map((remark) => ({ ...remark, path: remark.path.slice(path.length) }));

/** Those that are more than a branch which has no target yet. */
export const faultsAt = (remarks: Remark[] | undefined, ...path: (string | number)[]) =>
  remarksAt(remarks, ...path).filter(({ unfinished }) => !unfinished);

export const wordsOf = ({ message, fix }: Pick<Remark, "message" | "fix">) =>
  plainly(fix ? `${message}; ${fix}` : message);
