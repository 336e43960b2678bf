import { Notice, sentence } from "@/ui";
import type { Mapping } from "./draft/flow";
import { writeYaml } from "./draft/yaml";
import { DataGrid } from "./grid/DataGrid";
import { useSheet, type View, wordsOf } from "./queries";

export const previewOf = (source: Mapping): View => ({
  flow: writeYaml({ name: "preview", source }),
  steps: 0,
  sample: "first",
  take: 0,
});

/** The first rows of any source, to look at. It fills a flex column, which needs a height. */
export function SourcePreview({ source, noted }: { source: Mapping; noted?: boolean }) {
  const view = previewOf(source);
  const sheet = useSheet(view).data;
  const problem = sheet?.problems[0];
  if (problem) return <Notice tone="invalid">{sentence(wordsOf(problem))}</Notice>;
  return (
    <>
      {noted && sheet?.sample?.notes.slice(0, 3).map((note) => <Notice key={note}>{sentence(note)}</Notice>)}
      <DataGrid view={view} showing={{ show: "kept", of: null }} />
    </>
  );
}
