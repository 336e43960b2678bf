import { useQueries } from "@tanstack/react-query";
import { http, type Schemas, unwrap } from "@/api/client";

/** The ways to compare values, the most cautious first. */
export const METHODS = {
  fingerprint: "Same words, ignoring case and order",
  ngram: "Same letters, ignoring spaces",
  edit_distance: "A few letters apart",
  double_metaphone: "Sounds alike in English",
  cologne: "Sounds alike in German",
  beider_morse: "Sounds alike as a name",
  dataset: "Nearest value in a dataset",
};

export type Method = keyof typeof METHODS;

/** These ignore only how a value is written. The others may join values that really differ. */
const CAUTIOUS: Method[] = ["fingerprint", "ngram"];
const ALWAYS_TRIED: Method[] = [...CAUTIOUS, "edit_distance", "double_metaphone"];

export interface Comparing {
  /** Without one, the most cautious that finds any groups is used. */
  method?: Method;
  edits: number;
  dataset?: string;
  key?: string;
}

/** The groups among a column's values, and how many each way of comparing finds. */
export function useGroups(
  column: string,
  values: Record<string, number> | undefined,
  { method: chosen, edits, dataset, key }: Comparing,
) {
  const tried = [...new Set([...ALWAYS_TRIED, chosen ?? "fingerprint"])];
  const answers = useQueries({
    queries: tried.map((method) => {
      const question = { column, edits, ...(method === "dataset" ? { dataset, key } : { method }) };
      return {
        queryKey: ["standardize", question, values],
        queryFn: ({ signal }: { signal: AbortSignal }) =>
          unwrap(
            http.POST("/api/standardize", {
              body: { ...question, values } as Schemas["StandardizeQuestion"],
              signal,
            }),
          ),
        enabled: values !== undefined && (method !== "dataset" || key !== undefined),
        gcTime: 0,
      };
    }),
  });
  const promising = answers.findIndex(({ isPending, data }) => isPending || data?.proposals.length);
  const method = chosen ?? tried[promising] ?? "fingerprint";
  return {
    method,
    answer: answers[tried.indexOf(method)] as (typeof answers)[number],
    /** Whether the groups come of a guess that the user did not ask for. */
    isGuess: chosen === undefined && !CAUTIOUS.includes(method),
    countOf: (each: Method) => answers[tried.indexOf(each)]?.data?.proposals.length,
  };
}
