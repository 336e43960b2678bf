import { Handle, type Node, type NodeProps, Position, useReactFlow } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { type FocusEvent, type KeyboardEvent, useEffect, useEffectEvent, useRef } from "react";
import { formatCount, sentence } from "@/ui";
import { wordsOf } from "../editor/queries";
import styles from "./Block.module.css";
import { type Block, labelOf, SIZE } from "./graph";
import { KINDS } from "./kinds";
import { useCanvas } from "./useCanvas";

export type BlockNodeType = Node<{ block: Block }, "block">;

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function BlockNode({ data: { block } }: NodeProps<BlockNodeType>) {
  const canvas = useCanvas();
  const { setCenter, getZoom } = useReactFlow();
  const { id, part, kind, index, title, detail, isNew, value, position } = block;
  const button = useRef<HTMLButtonElement>(null);
  const isWanted = useEffectEvent(() => canvas.selected?.id === id);
  useEffect(() => {
    if (canvas.focused?.id === id && isWanted()) button.current?.focus({ preventScroll: true });
  }, [canvas.focused, id]);

  function press(event: KeyboardEvent) {
    const by = ARROWS[event.key];
    const { blocks } = canvas.graph;
    if (event.key === "Enter") canvas.configure(block);
    else if (event.key === "Delete" || event.key === "Backspace") canvas.remove(block);
    else if (by && event.altKey) canvas.move(block, index + by);
    else if (by) canvas.focus(blocks[blocks.findIndex((each) => each.id === id) + by]?.id ?? id);
    else return;
    event.preventDefault();
  }

  function reveal({ currentTarget }: FocusEvent) {
    canvas.select(id);
    const own = currentTarget.getBoundingClientRect();
    const frame = currentTarget.closest("section")?.getBoundingClientRect() ?? own;
    const inSight =
      own.top >= frame.top &&
      own.bottom <= frame.bottom &&
      own.left >= frame.left &&
      own.right <= frame.right;
    if (!inSight && currentTarget.matches(":focus-visible"))
      void setCenter(position.x + SIZE.width / 2, position.y + SIZE.height / 2, { zoom: getZoom() });
  }

  const problem = isNew ? undefined : canvas.problemsOf(block)[0];
  const words = problem ? sentence(wordsOf(problem)) : detail;
  const rejected = canvas.countsOf(block)?.rejected ?? 0;
  const disabled = part === "steps" && value.disabled === true;
  const Icon = problem ? CircleAlert : KINDS[kind].icon;
  return (
    <div
      className={styles.block}
      data-block={id}
      data-part={part}
      data-new={isNew || undefined}
      data-broken={problem && ""}
      data-disabled={disabled || undefined}
    >
      <button
        ref={button}
        aria-label={sentence(isNew ? `new ${title}` : labelOf(block))}
        aria-describedby={`${id}-words`}
        aria-current={canvas.selected?.id === id}
        onFocus={reveal}
        onDoubleClick={() => canvas.configure(block)}
        onKeyDown={press}
      >
        <span className={styles.kind}>
          <Icon />
          {part !== "dataset" && (
            <span className="grow truncate">
              {part === "steps" && !isNew && `${index + 1} · `}
              {disabled ? "disabled" : kind}
            </span>
          )}
          {rejected > 0 && <span className={styles.rejected}>{formatCount(rejected)} rejected</span>}
        </span>
        <strong className="truncate" title={title}>
          {title}
        </strong>
        <span id={`${id}-words`} className={styles.detail} title={words}>
          {words}
        </span>
      </button>
      {(part === "steps" || part === "targets") && (
        <Handle id="rows" type="target" position={Position.Left} />
      )}
      {part === "steps" && (
        <Handle
          id="dataset"
          type="target"
          position={Position.Top}
          isConnectable={false}
          className={styles.side}
        />
      )}
      {part !== "targets" && (
        <Handle type="source" position={part === "dataset" ? Position.Bottom : Position.Right} />
      )}
    </div>
  );
}
