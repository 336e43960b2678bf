import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { http, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import type { View } from "../queries";

export type Condition = Schemas["ConditionForm"];
export type Clause = Schemas["Clause"];
export type Total = Schemas["TotalForm"];

/** In a list, null is the missing value. The API's document has no way to say so. */
export const asValues = (values: (string | null)[]) => values as Clause["values"];

export const clauseOf = (column: string, test: Clause["test"], ...values: Clause["values"]): Clause => ({
  ...{ column, test, values },
  ...{ ofColumn: false, anyCase: false },
});

/** An expression as a condition's form or a total's, where it is that simple. */
export const formsQuery = (project: string, expression: string) =>
  queryOptions({
    queryKey: ["expression forms", project, expression],
    queryFn: () =>
      unwrap(
        http.POST("/api/projects/{project}/editor/pointing/forms", {
          params: { path: { project } },
          body: { expression },
        }),
      ),
    staleTime: Infinity,
  });

/** The expression of each condition, then of each total. It is empty for one that is not filled in. */
export const expressionsOf = (project: string, view: View, conditions: Condition[], totals: Total[] = []) =>
  unwrap(
    http.POST("/api/projects/{project}/editor/pointing/expressions", {
      params: { path: { project } },
      body: { view, conditions, totals },
    }),
  );

/** A column's commonest values that hold a text, and its patterns. */
export function useFacets(view: View, column: string, search = "") {
  const project = useProject();
  return useQuery({
    queryKey: ["get", "facets", project, view, column, search],
    queryFn: ({ signal }) =>
      unwrap(
        http.POST("/api/projects/{project}/editor/pointing/facets", {
          params: { path: { project } },
          body: { view, column, search },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    enabled: column !== "",
    gcTime: 0,
  });
}
