import {
  ArrowDownAZ,
  ArrowDownZA,
  EyeOff,
  ListFilter,
  MoveHorizontal,
  Shapes,
  Sigma,
  TextCursorInput,
  Trash2,
  WandSparkles,
} from "lucide-react";
import { MenuAt, MenuItem, MenuSeparator, Submenu } from "@/ui";
import type { Mapping } from "../draft/flow";
import { useForms } from "../queries";
import { useEditor } from "../session";
import { useStartStep } from "../steps/useStartStep";
import { useHidden } from "./useHidden";

const RARE_TYPES = ["bytes", "list", "object", "any"];

interface Props {
  column: string;
  at: { x: number; y: number };
  onRename: () => void;
  onLearn: () => void;
  onClose: () => void;
}

/** What can be done with a column from its header. */
export function HeaderMenu({ column, at, onRename, onLearn, onClose }: Props) {
  const { sheet, attempt, propose } = useEditor();
  const start = useStartStep();
  const [hidden, setHidden] = useHidden();
  const to = useForms()
    .data?.steps.find(({ op }) => op === "convert")
    ?.fields.find(({ name }) => name === "to");
  const isField = sheet?.grid.fields.some(({ name }) => name === column);
  const holderOf = (path: string) => path.replace(/(\.[^.[]*|\[\*])$/, "");
  // A field moves among those of its own object.
  const all = isField
    ? sheet?.grid.fields.filter(({ name }) => holderOf(name) === holderOf(column))
    : sheet?.grid.columns;
  const shown = all?.filter(({ name }) => !hidden.includes(name)) ?? [];
  const place = shown.findIndex(({ name }) => name === column);
  const [left, right] = [shown[place - 1]?.name, shown[place + 1]?.name];
  const move = (label: string, neighbour: string | undefined, keys: Mapping) => (
    <MenuItem disabled={neighbour === undefined} onSelect={() => attempt({ op: "move", column, ...keys })}>
      {label}
    </MenuItem>
  );
  return (
    <MenuAt at={at} label={`Menu of ${column}`} onClose={onClose}>
      <MenuItem icon={TextCursorInput} hint="F2" onSelect={onRename}>
        Rename
      </MenuItem>
      <Submenu icon={Shapes} label="Change type">
        {to?.input.choices
          .filter((type) => !RARE_TYPES.includes(type))
          .map((type) => (
            <MenuItem
              key={type}
              current={type === shown[place]?.type}
              onSelect={() => propose({ op: "convert", column, to: type })}
            >
              {to.look.choices[type] ?? type}
            </MenuItem>
          ))}
      </Submenu>
      <MenuSeparator />
      <MenuItem icon={ArrowDownAZ} onSelect={() => attempt({ op: "sort", by: column })}>
        Sort ascending
      </MenuItem>
      <MenuItem icon={ArrowDownZA} onSelect={() => attempt({ op: "sort", by: `-${column}` })}>
        Sort descending
      </MenuItem>
      <MenuItem icon={ListFilter} onSelect={() => start("filter")}>
        Filter rows…
      </MenuItem>
      <MenuItem icon={Sigma} onSelect={() => start("aggregate")}>
        Summarize by this column…
      </MenuItem>
      <MenuItem icon={WandSparkles} onSelect={onLearn}>
        New column by example…
      </MenuItem>
      <MenuSeparator />
      <Submenu icon={MoveHorizontal} label="Move">
        {move("To the start", left, { to: "start" })}
        {move("Left", left, { before: left })}
        {move("Right", right, { after: right })}
        {move("To the end", right, { to: "end" })}
      </Submenu>
      <MenuItem
        icon={EyeOff}
        hint="stays in the data"
        disabled={!isField && shown.length < 2}
        onSelect={() => setHidden([...hidden, column])}
      >
        Hide
      </MenuItem>
      <MenuItem icon={Trash2} danger onSelect={() => attempt({ op: "drop", column })}>
        Delete
      </MenuItem>
    </MenuAt>
  );
}
