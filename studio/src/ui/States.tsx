import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { sentence } from "./format";
import styles from "./States.module.css";

export type Tone = "neutral" | "accent" | "valid" | "invalid" | "changed";

export const Spinner = () => <LoaderCircle className={styles.spinner} />;

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div role="status" className={clsx(styles.state, styles.late)}>
      <Spinner />
      <p>{children}</p>
    </div>
  );
}

/** Says why there is nothing here, and what to do next. */
export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className={styles.state}>
      <span className={styles.emblem}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action && <div className={clsx("row", styles.action)}>{action}</div>}
    </div>
  );
}

export function ErrorState({
  title = "This could not be loaded",
  error,
  onRetry,
}: {
  title?: string;
  error: { message: string };
  onRetry?: () => void;
}) {
  return (
    <Empty icon={CircleAlert} title={title} action={onRetry && <Button onClick={onRetry}>Try again</Button>}>
      <span role="alert">{sentence(error.message)}</span>
    </Empty>
  );
}

interface Asked<T> {
  data: T | undefined;
  error: { message: string } | null;
  refetch: () => unknown;
}

/** A query's loading state, its error, or what its children make of its data. */
export function Loaded<T>({ query, children }: { query: Asked<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ErrorState error={query.error} onRetry={() => query.refetch()} /> : <Loading />;
}

const ICONS = {
  neutral: Info,
  accent: Info,
  valid: CircleCheck,
  invalid: CircleAlert,
  changed: TriangleAlert,
};

/** A message in the flow of a page. */
export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === "invalid" ? "alert" : "status"} className={clsx(styles.notice, styles[tone])}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={clsx(styles.badge, styles[tone])}>{children}</span>;
}
