import { CircleAlert, Inbox } from "lucide-react";
import { pathIn } from "@/shell/project";
import { Button, Empty, LinkButton, sentence } from "@/ui";
import { PointingGrid } from "../pointing/PointingGrid";
import { wordsOf, withFields } from "../queries";
import { useEditor } from "../session";
import { ColumnPanel } from "./ColumnPanel";
import { CommandLine } from "./CommandLine";
import styles from "./Data.module.css";
import { SampleBar, useResample } from "./SampleBar";
import { ViewBar } from "./ViewBar";

export function DataTab() {
  const { selection, pending, sheet } = useEditor();
  const columns =
    selection?.columns.filter((name) => withFields(sheet?.grid).some((column) => column.name === name)) ?? [];
  return (
    <div className={styles.tab}>
      <div className={styles.sheet}>
        <CommandLine />
        <ViewBar />
        <Data />
        <SampleBar />
      </div>
      {columns.length > 0 && (!pending || (pending.place === "list" && selection?.cell?.part)) && (
        <ColumnPanel columns={columns} cell={selection?.cell} />
      )}
    </div>
  );
}

function Data() {
  const { project, name, view, sheet, pending, wiring, openSource } = useEditor();
  const resample = useResample();
  const problem = sheet?.sample ? undefined : sheet?.problems[0];
  if (problem) {
    const inSource = problem.path[0] === "source";
    const mend = inSource ? (
      <Button onClick={() => openSource(Math.max(0, wiring.sources.indexOf(problem.path[1] ?? "")))}>
        Change the source
      </Button>
    ) : (
      <LinkButton to={pathIn(project, "drafts", name, "yaml")}>Mend it in the YAML</LinkButton>
    );
    return (
      <Empty
        icon={CircleAlert}
        title={inSource ? "The source cannot be read" : "The flow cannot be read"}
        action={!pending && mend}
      >
        {sentence(wordsOf(problem))}
      </Empty>
    );
  }
  if (sheet?.sample?.records === 0) {
    const rejects = view.sample === "rejected";
    const again = (
      <Button onClick={() => resample(rejects ? "newest" : view.sample)}>
        {rejects ? "Show the newest rows" : "Look again"}
      </Button>
    );
    return (
      <Empty
        icon={Inbox}
        title={rejects ? "There are no rejected rows" : "The source has no rows yet"}
        action={again}
      >
        {rejects
          ? "Nothing waits to be mended."
          : sentence(
              sheet.sample.notes[0] ??
                "steps can be added all the same, and are checked once there are rows.",
            )}
      </Empty>
    );
  }
  return <PointingGrid />;
}
