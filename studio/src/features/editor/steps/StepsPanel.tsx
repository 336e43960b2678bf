import { Blocks, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton, plural } from "@/ui";
import { SaveBlockDialog } from "../dialogs/SaveBlockDialog";
import { moved } from "../draft/flow";
import { nameOf, placeOf } from "../draft/naming";
import { valuesOf } from "../pending";
import { remarksAt } from "../queries";
import { useEditor } from "../session";
import { detailOf, iconOf, titleOfStep } from "./describe";
import { Entry } from "./Entry";
import { StepEntry } from "./StepEntry";
import styles from "./Steps.module.css";
import { useNewTarget } from "./useNewTarget";
import { useSelectedSteps } from "./useSelectedSteps";

/** The flow from top to bottom: its source, its steps and its targets. */
export function StepsPanel() {
  const { flow, sheet, pending, position, viewAfter, openSource, openTarget, edit, isReadable } = useEditor();
  const addTarget = useNewTarget();
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const [selected, select] = useSelectedSteps();
  const [block, setBlock] = useState<number[] | null>(null);
  const adding = pending?.part === "steps" && pending.isNew ? pending : null;
  const source = pending?.part === "source" ? pending.value : flow.source;
  const SourceIcon = iconOf(source);

  const steps = flow.steps.map((step, index) => (
    <li
      key={index}
      draggable
      data-selected={selected.includes(index) || undefined}
      data-drop={
        drag?.to === index && drag.from !== index ? (drag.from < index ? "below" : "above") : undefined
      }
      onDragStart={() => setDrag({ from: index, to: index })}
      onDragOver={(event) => {
        if (!drag) return;
        event.preventDefault();
        if (drag.to !== index) setDrag({ ...drag, to: index });
      }}
      onDrop={() => drag && edit((old) => ({ ...old, steps: moved(old.steps, drag.from, index) }))}
      onDragEnd={() => setDrag(null)}
    >
      <StepEntry
        step={step}
        index={index}
        onSelect={(how) => select(index, how)}
        onSaveBlock={() => setBlock(selected.includes(index) ? selected : [index])}
      />
    </li>
  ));
  if (adding) {
    steps.splice(
      adding.index,
      0,
      ...valuesOf(adding).map((step, at) => (
        <li key={`new ${at}`}>
          <Entry mark={<Plus />} title={titleOfStep(step)} detail={detailOf(step)} state="pending" />
        </li>
      )),
    );
  }

  return (
    <section className={styles.panel} aria-label="The flow" inert={!isReadable}>
      <h2>Source</h2>
      <Entry
        mark={<SourceIcon />}
        title={nameOf(source).replace(/^uploads\//, "") || "None yet"}
        detail={[placeOf(source), source.connection].filter(Boolean).join(" on ")}
        state={pending?.part === "source" || (!pending && position === 0) ? "current" : undefined}
        problems={remarksAt(sheet?.problems, "source")}
        counts={sheet?.steps[0]?.counts}
        onClick={() => viewAfter(0)}
        onOpen={openSource}
        onRejects={() => viewAfter(0, { show: "rejected", of: null })}
        actions={<IconButton icon={Pencil} label="Change the source" onClick={openSource} />}
      />

      <h2>{flow.steps.length > 0 ? plural(flow.steps.length, "step") : "Steps"}</h2>
      {steps.length > 0 ? (
        <ol aria-label="Steps">{steps}</ol>
      ) : (
        <p className={styles.hint}>None yet. Click a column for suggestions, or choose Add a step.</p>
      )}
      {selected.length > 0 && (
        <Button variant="quiet" icon={Blocks} className={styles.add} onClick={() => setBlock(selected)}>
          Save {plural(selected.length, "step")} as a block
        </Button>
      )}
      {block && <SaveBlockDialog steps={block} onClose={() => setBlock(null)} />}

      <h2>{flow.targets.length > 1 ? "Targets" : "Target"}</h2>
      {flow.targets.map((target, index) => {
        const Icon = iconOf(target);
        const remove = () => edit((old) => ({ ...old, targets: old.targets.toSpliced(index, 1) }));
        return (
          <Entry
            key={index}
            mark={<Icon />}
            title={nameOf(target)}
            detail={[
              placeOf(target),
              target.connection && `on ${target.connection}`,
              target.when && `when ${target.when}`,
            ]
              .filter(Boolean)
              .join(" ")}
            state={pending?.part === "targets" && pending.index === index ? "current" : undefined}
            problems={remarksAt(sheet?.problems, "targets", index)}
            onClick={() => openTarget(index)}
            actions={
              <IconButton icon={Trash2} label={`Remove the target ${nameOf(target)}`} onClick={remove} />
            }
          />
        );
      })}
      {flow.targets.length === 0 && (
        <p className={styles.hint}>Without a target this is an analysis: it writes nothing.</p>
      )}
      <Button variant="quiet" icon={Plus} className={styles.add} onClick={addTarget}>
        Add a target
      </Button>
    </section>
  );
}
