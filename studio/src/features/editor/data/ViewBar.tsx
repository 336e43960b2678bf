import { CircleAlert, Eye, History, ListFilter, MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { Button, plural, Segments, sentence, titleOf } from "@/ui";
import { AllowButton } from "../dialogs/AllowDialog";
import { textOf } from "../draft/flow";
import { isLine } from "../draft/wiring";
import { valuesOf } from "../pending";
import { ColumnFinder } from "../pointing/ColumnFinder";
import { PickActions, PickedRows } from "../pointing/PickedRows";
import { faultsAt, wordsOf } from "../queries";
import { useEditor } from "../session";
import styles from "./Data.module.css";

const PREVIEWS = [
  { value: "all", label: "All rows" },
  { value: "affected", label: "Affected" },
  { value: "rejected", label: "Rejected" },
] as const;

/** What the last step, or the last so many together, did to the sample, in words. */
export function effectOf({ grid, steps }: Schemas["SheetReport"], count: number, together = 1): string {
  const total = (key: "filtered" | "rejected") =>
    steps.slice(count - together + 1, count + 1).reduce((sum, { counts }) => sum + (counts?.[key] ?? 0), 0);
  const gained =
    (steps[count]?.counts?.rows ?? 0) +
    total("filtered") +
    total("rejected") -
    (steps[count - together + 1]?.received ?? 0);
  const effects: [number, string, string][] = [
    [grid.columns.reduce((sum, { added, changed }) => sum + (added ? 0 : changed), 0), "cell", "changed"],
    [grid.columns.filter(({ added }) => added).length, "column", "added"],
    [grid.dropped.length, "column", "removed"],
    [Math.abs(gained), "row", gained > 0 ? "more" : "fewer"],
    [total("filtered"), "row", "filtered out"],
    [total("rejected"), "row", "rejected"],
  ];
  const words = effects
    .filter(([number]) => number > 0)
    .map(([number, noun, verb]) => `${plural(number, noun)} ${verb}`);
  return words.join(", ") || "no value in the sample changes";
}

/** Says what the grid is showing, when that is not simply the result. */
export function ViewBar() {
  const {
    flow,
    wiring,
    outlet,
    sheet,
    view,
    pending,
    showing,
    setShowing,
    position,
    viewAfter,
    apply,
    close,
  } = useEditor();
  const bar = (tone: string | undefined, content: ReactNode, action?: ReactNode) => (
    <div className={styles.viewBar} data-tone={tone}>
      <div role="status" className="row grow">
        {content}
      </div>
      {action}
      {!pending && !showing.where && <ColumnFinder />}
    </div>
  );
  const words = (text: string) => (
    <span className="truncate" title={text}>
      {text}
    </span>
  );

  if (pending?.part === "steps") {
    const current = sheet?.view.steps === view.steps ? sheet : undefined;
    const problem = valuesOf(pending).flatMap((_, at) =>
      faultsAt(current?.problems, "steps", pending.index + at),
    )[0];
    const cancel = pending.place === "list" && <Button onClick={close}>Cancel</Button>;
    if (problem && (pending.place === "line" || pending.place === "list"))
      return bar(
        "invalid",
        <>
          <CircleAlert />
          {words(sentence(wordsOf(problem)))}
        </>,
        cancel,
      );
    const effect = !current
      ? "…"
      : problem
        ? "it appears once the step is complete"
        : effectOf(current, view.steps, showing.together);
    const rows = (
      <Segments
        label="Rows to preview"
        value={showing.show}
        options={PREVIEWS}
        onChange={(show) => setShowing({ show, of: null })}
      />
    );
    return bar(
      "changed",
      <>
        <Eye />
        {words(`Preview: ${effect}`)}
      </>,
      <>
        {rows}
        {cancel}
        {cancel && (
          <Button variant="primary" onClick={apply}>
            Apply
          </Button>
        )}
      </>,
    );
  }
  if (showing.where) return bar("accent", <PickedRows />, <PickActions />);
  const viewed = wiring.steps[position - 1];
  const route = viewed && outlet !== viewed.id ? `, route ${outlet.slice(viewed.id.length + 1)}` : "";
  const step = viewed
    ? `step ${position}, ${titleOf(textOf(viewed.value.op))}${route}`
    : `the source${wiring.sources.length > 1 ? ` ${outlet}` : ""}`;
  if (showing.show !== "kept") {
    const which =
      showing.of === null ? `Rows rejected at ${step}` : `Rows where ${showing.of} is ${showing.show}`;
    return bar(
      "accent",
      <>
        <ListFilter />
        {words(which)}
      </>,
      <>
        {showing.show === "rejected" && <AllowButton />}
        <Button variant="quiet" onClick={() => viewAfter(position, { show: "kept", of: null }, outlet)}>
          Show all rows
        </Button>
      </>,
    );
  }
  const broken = new Set(faultsAt(sheet?.problems, "steps").map(({ path }) => path[0])).size;
  if (broken > 0 && sheet?.sample && (pending || position === flow.steps.length)) {
    return bar(
      "invalid",
      <>
        <CircleAlert />
        {words(
          `${broken === 1 ? "1 step does" : `${broken} steps do`} not fit the data, which is shown without ${broken === 1 ? "it" : "them"}.`,
        )}
      </>,
    );
  }
  if ((position < flow.steps.length || !isLine(wiring)) && !pending) {
    return bar(
      "accent",
      <>
        <History />
        {words(`The data as it is after ${step}. A new step goes in here.`)}
      </>,
      isLine(wiring) && (
        <Button variant="quiet" onClick={() => viewAfter(flow.steps.length)}>
          Go to the end
        </Button>
      ),
    );
  }
  return bar(
    undefined,
    <>
      <MousePointerClick />
      {words("Click a column or a cell for suggestions, or select a part of a cell's text.")}
    </>,
  );
}
