import { useMemo, useState } from "react";
import { api, LIVE } from "@/api/client";
import { type Remark, remarksAt, useSheet } from "../editor/queries";
import { useEditor } from "../editor/session";
import { liveRows } from "./FlowMap";
import { type Block, type Graph, type Link, routeOf } from "./graph";

/** What the sample makes of each block and link, and what the published flow has made of them. */
export function useCounts(graph: Graph) {
  const { project, name, view } = useEditor();
  const length = graph.blocks.filter(({ part }) => part === "steps").length;
  const whole = useMemo(() => ({ ...view, steps: length, inputs: undefined }), [view, length]);
  const checked = useSheet(whole);
  // The last answer stays while the next is asked for, and its steps may be others.
  const report = checked.data?.view.flow === whole.flow ? checked.data : undefined;

  const [isShown, show] = useState(false);
  const published = api
    .useQuery(
      "get",
      "/api/flows",
      { params: { query: { project } } },
      { ...(isShown && LIVE), enabled: !graph.isLine },
    )
    .data?.find((flow) => flow.name === name)?.edges;
  const live = published?.length && !graph.isLine ? { isShown, show } : undefined;

  const reportOf = ({ part, shown }: Block) =>
    part === "source" ? report?.sources[shown] : part === "steps" ? report?.steps[shown + 1] : undefined;
  const about = (remarks: Remark[] | undefined, block: Block) =>
    remarksAt(remarks, block.part, block.part === "source" ? block.name : block.shown);

  function sampleRowsOn({ from, outlet }: Link) {
    const route = routeOf(from, outlet);
    return route ? reportOf(from)?.routes[route] : reportOf(from)?.counts?.rows;
  }

  return {
    /** The whole flow, whichever step the other views are at. */
    whole,
    checked,
    report,
    /** The choice between the sample's counts and the published flow's, where there is one. */
    live,
    problemsOf: (block: Block) => about(report?.problems, block),
    notesOf: (block: Block) => about(report?.notes, block),
    countsOf: (block: Block) => reportOf(block)?.counts ?? undefined,
    sampleRowsOn,
    rowsOn: (link: Link) => (published && live?.isShown ? liveRows(published, link) : sampleRowsOn(link)),
  };
}
