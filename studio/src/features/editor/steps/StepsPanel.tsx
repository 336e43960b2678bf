import { Blocks, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton, plural } from "@/ui";
import { SaveBlockDialog } from "../dialogs/SaveBlockDialog";
import { moveStep } from "../draft/graphEdits";
import { nameOf, placeOf } from "../draft/naming";
import { inOrder, isLine, pathThrough } from "../draft/wiring";
import { valuesOf } from "../pending";
import { remarksAt } from "../queries";
import { useEditor } from "../session";
import { BranchPicker } from "./BranchPicker";
import { detailOf, iconOf, titleOfStep } from "./describe";
import { Entry } from "./Entry";
import { StepEntry } from "./StepEntry";
import styles from "./Steps.module.css";
import { useNewTarget } from "./useNewTarget";
import { useSelectedSteps } from "./useSelectedSteps";

/** The flow from top to bottom, or in one that branches, the way through what is being looked at. */
export function StepsPanel() {
  const {
    flow,
    wiring,
    outlet,
    inputView,
    sheet,
    pending,
    position,
    viewAfter,
    openSource,
    openTarget,
    edit,
    isReadable,
  } = useEditor();
  const addTarget = useNewTarget();
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const [selected, select] = useSelectedSteps();
  const [block, setBlock] = useState<number[] | null>(null);
  const adding = pending?.part === "steps" && pending.isNew ? pending : null;
  const branches = !isLine(wiring);
  const edited =
    pending?.part === "steps" && !adding ? wiring.steps[pending.index]?.id : inputView.inputs?.[0];
  const path = pathThrough(wiring, (pending && edited) || outlet);
  const listed = inOrder(wiring, path);
  const sources = Object.entries(flow.sources);

  const steps = listed.map((index, at) => (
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
      onDrop={() => drag && edit((old) => moveStep(old, drag.from, index))}
      onDragEnd={() => setDrag(null)}
    >
      <StepEntry
        step={flow.steps[index] ?? {}}
        index={index}
        above={listed[at - 1]}
        below={listed[at + 1]}
        onSelect={(how) => select(index, how)}
        onSaveBlock={() => setBlock(selected.includes(index) ? selected : [index])}
      />
    </li>
  ));
  if (adding) {
    steps.splice(
      listed.filter((index) => index < adding.index).length,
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
      {branches && <BranchPicker path={path} />}
      <h2>{sources.length > 1 ? "Sources" : "Source"}</h2>
      {sources.map(([name, own], index) => {
        const isEdited = pending?.part === "source" && pending.index === index;
        const source = isEdited ? pending.value : own;
        const Icon = iconOf(source);
        const called = sources.length > 1 ? name : undefined;
        return (
          <Entry
            key={name}
            mark={<Icon />}
            title={nameOf(source).replace(/^uploads\//, "") || "None yet"}
            detail={[[placeOf(source), source.connection].filter(Boolean).join(" on "), called]
              .filter(Boolean)
              .join(", as ")}
            state={
              isEdited || (!pending && position === 0 && outlet === name)
                ? "current"
                : path.has(name)
                  ? undefined
                  : "later"
            }
            problems={remarksAt(sheet?.problems, "source", name)}
            counts={sheet?.sources[index]?.counts}
            onClick={() => viewAfter(0, undefined, called)}
            onOpen={() => openSource(index)}
            onRejects={() => viewAfter(0, { show: "rejected", of: null }, called)}
            actions={
              <IconButton
                icon={Pencil}
                label={`Change the source${called ? ` ${called}` : ""}`}
                onClick={() => openSource(index)}
              />
            }
          />
        );
      })}

      <h2>
        {listed.length < flow.steps.length && `${listed.length} of `}
        {flow.steps.length > 0 ? plural(flow.steps.length, "step") : "Steps"}
      </h2>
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
            state={
              pending?.part === "targets" && pending.index === index
                ? "current"
                : path.has(`targets[${index}]`)
                  ? undefined
                  : "later"
            }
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
      <Button
        variant="quiet"
        icon={Plus}
        className={styles.add}
        onClick={() => addTarget(branches ? outlet : undefined)}
      >
        Add a target
      </Button>
    </section>
  );
}
