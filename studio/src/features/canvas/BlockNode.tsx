import { type Node, type NodeProps, useReactFlow, useUpdateNodeInternals } from "@xyflow/react";
import { type FocusEvent, type KeyboardEvent, useEffect, useEffectEvent, useRef } from "react";
import { sentence } from "@/ui";
import { wordsOf } from "../editor/queries";
import styles from "./Block.module.css";
import { BlockBody, Handles } from "./BlockBody";
import { type Block, labelOf } from "./graph";
import { SIZE } from "./layout";
import { useCanvas } from "./useCanvas";

export type BlockNodeType = Node<{ block: Block }, "block">;

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function BlockNode({ data: { block } }: NodeProps<BlockNodeType>) {
  const canvas = useCanvas();
  const { setCenter, getZoom } = useReactFlow();
  const { id, part, title, isNew, value, position, outlets } = block;
  const button = useRef<HTMLButtonElement>(null);
  const isWanted = useEffectEvent(() => canvas.selected?.id === id);
  useEffect(() => {
    if (canvas.focused?.id === id && isWanted()) button.current?.focus({ preventScroll: true });
  }, [canvas.focused, id]);

  const updateHandles = useUpdateNodeInternals();
  useEffect(() => updateHandles(id), [updateHandles, id, outlets.length]);

  function press(event: KeyboardEvent) {
    const by = ARROWS[event.key];
    const { blocks } = canvas.graph;
    if (event.key === "Enter") canvas.configure(block);
    else if (event.key === "Delete" || event.key === "Backspace") canvas.remove(block);
    else if (by && event.altKey) canvas.shift(block, by);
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
      void setCenter(position.x + SIZE.width / 2, position.y + block.height / 2, { zoom: getZoom() });
  }

  const problem = isNew ? undefined : canvas.problemsOf(block)[0];
  const rejected = canvas.countsOf(block)?.rejected ?? 0;
  const disabled = part === "steps" && value.disabled === true;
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
        className={styles.body}
        aria-label={sentence(isNew ? `new ${title}` : labelOf(block))}
        aria-describedby={`${id}-words`}
        aria-current={canvas.selected?.id === id}
        onFocus={reveal}
        onDoubleClick={() => canvas.configure(block)}
        onKeyDown={press}
      >
        <BlockBody block={block} problem={problem && sentence(wordsOf(problem))} rejected={rejected} />
      </button>
      <Handles block={block} />
    </div>
  );
}
