import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { toastError, sentence } from "@/ui";
import { NO_FLOW } from "./draft/flow";
import { isLine, wiringOf } from "./draft/wiring";
import { readFlow } from "./draft/yaml";
import { NO_CELLS, sheetQuery, type View, wordsOf } from "./queries";

/** All that decides the rows after so many steps, in a form that compares. */
function recipeOf(text: string, count: number): string {
  const flow = readFlow(text) ?? NO_FLOW;
  const { sources, constants, meanings, steps } = flow;
  return JSON.stringify([
    sources,
    constants,
    meanings,
    isLine(wiringOf(flow)) ? steps.slice(0, count) : steps,
  ]);
}

/**
 * The view of all rows in place of the sample's, once the user has asked for it. It lasts while no
 * edit would need the whole source read again: later steps may go on from a result that the server holds.
 */
export function useAllRows(project: string, sampled: View) {
  const client = useQueryClient();
  const [done, setDone] = useState<{ recipe: string; steps: number; take: number; held: boolean } | null>(
    null,
  );
  const computing = useMutation({
    mutationFn: async () => {
      const report = await client.fetchQuery(sheetQuery(project, { ...sampled, sample: "all" }, NO_CELLS));
      const { flow, steps, take } = sampled;
      if (report.sample) setDone({ recipe: recipeOf(flow, steps), steps, take, held: report.sample.whole });
      else if (report.problems[0]) toastError(sentence(wordsOf(report.problems[0])));
    },
  });
  const cover = useMemo(
    () =>
      (view: View): View =>
        done &&
        done.take === view.take &&
        (view.steps === done.steps || (view.steps > done.steps && done.held)) &&
        done.recipe === recipeOf(view.flow, done.steps)
          ? { ...view, sample: "all" }
          : view,
    [done],
  );
  return { cover, compute: () => computing.mutate(), isComputing: computing.isPending };
}
