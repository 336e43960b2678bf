import { ArrowDown, ArrowUp, Blocks, Copy, Ellipsis, Eye, EyeOff, Pencil, Trash2 } from "lucide-react";
import type { KeyboardEvent } from "react";
import { formatCount, IconButton, Menu, MenuItem, MenuSeparator } from "@/ui";
import { type Mapping, textOf } from "../draft/flow";
import { canMove, insertSteps, moveStep, removeStep, replaceSteps } from "../draft/graphEdits";
import { routesOf } from "../draft/wiring";
import { valuesOf } from "../pending";
import { remarksAt } from "../queries";
import { useEditor } from "../session";
import { detailOf, titleOfStep } from "./describe";
import { Entry } from "./Entry";
import styles from "./Steps.module.css";

interface Props {
  step: Mapping;
  index: number;
  /** The indexes of the steps above and below it in the list. */
  above: number | undefined;
  below: number | undefined;
  /** Hears every click, with the keys that make it one of a selection. */
  onSelect: (how: "only" | "also" | "through") => void;
  onSaveBlock: () => void;
}

export function StepEntry({ step, index, above, below, onSelect, onSaveBlock }: Props) {
  const { flow, wiring, outlet, sheet, pending, position, viewAfter, openStep, edit, text } = useEditor();
  const number = index + 1;
  const move = (to: number | undefined) => to !== undefined && edit((old) => moveStep(old, index, to));
  const remove = () => edit((old) => removeStep(old, index));
  const isFixed = !canMove(flow, index);
  const id = wiring.steps[index]?.id ?? "";
  const disabled = step.disabled === true;

  // The report is of the flow with the pending step in it, and may be of the text before an edit.
  const adding = pending?.part === "steps" && pending.isNew;
  const added = adding ? valuesOf(pending).length : 0;
  const reported = adding && pending.index <= index ? index + added : index;
  const report =
    sheet?.steps.length === flow.steps.length + added + 1 || sheet?.view.flow === text ? sheet : undefined;

  const editing = pending?.part === "steps" && !adding && pending.index === index;
  const current = editing || (!pending && position === number);
  const later = pending?.part === "steps" ? reported > pending.index : !pending && number > position;

  function press(event: KeyboardEvent<HTMLElement>) {
    const by = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.key === "Delete") remove();
    if (!by) return;
    move(by < 0 ? above : below);
    const item = event.currentTarget.closest("li");
    (by < 0 ? item?.previousElementSibling : item?.nextElementSibling)?.querySelector("button")?.focus();
  }

  return (
    <Entry
      mark={number}
      title={titleOfStep(step)}
      detail={detailOf(step)}
      note={textOf(step.note)}
      state={current ? "current" : later ? "later" : undefined}
      disabled={disabled}
      problems={remarksAt(report?.problems, "steps", reported)}
      counts={report?.steps[reported + 1]?.counts}
      partial={report?.steps[reported + 1]?.partial}
      onClick={({ shiftKey, ctrlKey, metaKey }) => {
        const how = shiftKey ? "through" : ctrlKey || metaKey ? "also" : "only";
        onSelect(how);
        if (how === "only" && !editing) viewAfter(number);
      }}
      onOpen={() => openStep(index)}
      onKeyDown={press}
      onRejects={() => viewAfter(number, { show: "rejected", of: null })}
      actions={
        <>
          <IconButton icon={Pencil} label={`Edit step ${number}`} onClick={() => openStep(index)} />
          <Menu trigger={<IconButton icon={Ellipsis} label={`More for step ${number}`} />}>
            <MenuItem
              icon={disabled ? Eye : EyeOff}
              onSelect={() =>
                edit((old) => replaceSteps(old, index, [{ ...step, disabled: disabled ? undefined : true }]))
              }
            >
              {disabled ? "Enable" : "Disable"}
            </MenuItem>
            <MenuItem
              icon={Copy}
              onSelect={() =>
                edit((old) =>
                  insertSteps(old, { index: number }, [{ ...step, id: undefined, input: undefined }]),
                )
              }
            >
              Duplicate
            </MenuItem>
            <MenuItem
              icon={ArrowUp}
              hint="Alt ↑"
              disabled={isFixed || above === undefined}
              onSelect={() => move(above)}
            >
              Move up
            </MenuItem>
            <MenuItem
              icon={ArrowDown}
              hint="Alt ↓"
              disabled={isFixed || below === undefined}
              onSelect={() => move(below)}
            >
              Move down
            </MenuItem>
            <MenuItem icon={Blocks} onSelect={onSaveBlock}>
              Save as a block…
            </MenuItem>
            <MenuSeparator />
            <MenuItem icon={Trash2} hint="Del" danger onSelect={remove}>
              Delete
            </MenuItem>
          </Menu>
        </>
      }
    >
      {step.op === "route" && (
        <div className={styles.routes}>
          {routesOf(step).map((route) => (
            <button
              key={route}
              aria-pressed={current && outlet === `${id}.${route}`}
              onClick={() => viewAfter(number, undefined, `${id}.${route}`)}
            >
              {route} {formatCount(report?.steps[reported + 1]?.routes[route] ?? 0)}
            </button>
          ))}
        </div>
      )}
    </Entry>
  );
}
