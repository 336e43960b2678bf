import { ChevronUp, Info, RefreshCw } from "lucide-react";
import {
  Button,
  formatCount,
  IconButton,
  Menu,
  MenuItem,
  MenuLabel,
  plural,
  Popover,
  sentence,
  Spinner,
} from "@/ui";
import { readsTopics } from "../draft/naming";
import { type View, wordsOf } from "../queries";
import { type SampleChoice, useEditor } from "../session";
import styles from "./Data.module.css";

const KINDS: View["sample"][] = ["first", "random", "newest", "rejected"];

/** Takes a new sample. */
export function useResample() {
  const { setExtra } = useEditor();
  return (sample: View["sample"]) => setExtra("sample", { sample, take: Date.now() } satisfies SampleChoice);
}

export function SampleBar() {
  const { flow, view, sheet, checked, allRows } = useEditor();
  const resample = useResample();
  const word = (kind: View["sample"]) => (kind === "newest" && !readsTopics(flow) ? "last" : kind);
  const sample = sheet?.sample;
  const rows = sheet?.viewed?.rows;
  const notes = [...(sample?.notes ?? []), ...(sheet?.notes.map(wordsOf) ?? [])];
  const size = !sample
    ? word(view.sample)
    : sample.whole
      ? "the whole source"
      : sheet.view.sample === "all"
        ? `computed on all ${formatCount(sample.records)} rows; the first of the result are shown`
        : `${formatCount(sample.records)} ${word(sheet.view.sample)} rows`;
  return (
    <div className={styles.sampleBar}>
      <Menu
        trigger={
          <Button variant="quiet">
            Sample: {size}
            <ChevronUp />
          </Button>
        }
      >
        <MenuLabel>Take a sample of</MenuLabel>
        {KINDS.map((kind) => (
          <MenuItem key={kind} current={kind === view.sample} onSelect={() => resample(kind)}>
            {sentence(word(kind))} rows
          </MenuItem>
        ))}
        {!readsTopics(flow) && sample?.whole === false && (
          <MenuItem current={view.sample === "all"} onSelect={allRows.compute}>
            The result on all rows
          </MenuItem>
        )}
      </Menu>
      <IconButton
        icon={RefreshCw}
        label="Take the sample again"
        onClick={() => resample(view.sample === "all" ? "first" : view.sample)}
      />
      {notes.length > 0 && (
        <Popover
          label="Notes"
          trigger={
            <Button variant="quiet" icon={Info}>
              {plural(notes.length, "note")}
            </Button>
          }
        >
          <ul className={styles.notes}>
            {notes.map((note, index) => (
              <li key={index}>{sentence(note)}</li>
            ))}
          </ul>
        </Popover>
      )}
      <span className="grow" />
      {(checked.isPlaceholderData || allRows.isComputing) && <Spinner />}
      {sheet && rows !== undefined && (
        <span>
          {plural(rows, "row")} × {plural(sheet.grid.columns.length, "column")}
        </span>
      )}
    </div>
  );
}
