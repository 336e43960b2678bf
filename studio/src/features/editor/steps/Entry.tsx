import { CircleAlert } from "lucide-react";
import type { KeyboardEventHandler, MouseEventHandler, ReactNode } from "react";
import type { Schemas } from "@/api/client";
import { formatCount, sentence } from "@/ui";
import { type Remark, wordsOf } from "../queries";
import styles from "./Steps.module.css";

interface Props {
  mark: ReactNode;
  title: string;
  detail: string;
  note?: string;
  state?: "current" | "later" | "pending";
  disabled?: boolean;
  problems?: Remark[];
  counts?: Schemas["StepCounts"] | null;
  /** Whether its figures are of the sample alone. */
  partial?: boolean;
  actions?: ReactNode;
  children?: ReactNode;
  onClick?: MouseEventHandler;
  onOpen?: () => void;
  onRejects?: () => void;
  onKeyDown?: KeyboardEventHandler<HTMLElement>;
}

/** A source, a step or a target in the list. */
export function Entry({
  mark,
  title,
  detail,
  note,
  state,
  disabled,
  problems,
  counts,
  partial,
  actions,
  children,
  onClick,
  onOpen,
  onRejects,
  onKeyDown,
}: Props) {
  const problem = problems?.[0];
  return (
    <div
      className={styles.entry}
      data-state={state}
      data-disabled={disabled || undefined}
      data-broken={problem && ""}
    >
      <button
        className={styles.main}
        aria-current={state === "current" && "step"}
        onClick={onClick}
        onDoubleClick={onOpen}
        onKeyDown={onKeyDown}
      >
        <span className={styles.mark}>{problem ? <CircleAlert /> : mark}</span>{" "}
        <strong className="truncate">{title}</strong>{" "}
        {detail && (
          <span className={styles.detail} title={detail}>
            {detail}
          </span>
        )}
        {note && <em className={styles.detail}>{note}</em>}
        {disabled && <span className="visually-hidden">disabled</span>}
        {problem && <span className={styles.problem}>{sentence(wordsOf(problem))}</span>}
      </button>
      {counts && (partial || counts.filtered + counts.rejected > 0) && (
        <div className={styles.counts}>
          {counts.filtered > 0 && <span>{formatCount(counts.filtered)} filtered out</span>}
          {counts.rejected > 0 && (
            <button onClick={onRejects}>{formatCount(counts.rejected)} rejected</button>
          )}
          {partial && <em>of the sample</em>}
        </div>
      )}
      {children}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}
