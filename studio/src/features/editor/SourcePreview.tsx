import { Notice, sentence } from "@/ui";
import type { Mapping } from "./draft/flow";
import { writeYaml } from "./draft/yaml";
import { DataGrid } from "./grid/DataGrid";
import { useSheet, type View, wordsOf } from "./queries";

/** The first rows of any source, to look at. It fills a flex column, which needs a height. */
export function SourcePreview({ source }: { source: Mapping }) {
  const view: View = { flow: writeYaml({ name: "preview", source }), steps: 0, sample: "first", take: 0 };
  const problem = useSheet(view).data?.problems[0];
  if (problem) return <Notice tone="invalid">{sentence(wordsOf(problem))}</Notice>;
  return <DataGrid view={view} showing={{ show: "kept", of: null }} />;
}
