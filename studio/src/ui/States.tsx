import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Age } from "./Ago";
import { Button } from "./Button";
import { sentence } from "./format";
import { HelpLink } from "./Help";
import type { HelpTopic } from "./helpTopics";
import { StaleContext, useIsStale } from "./stale";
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
    <Empty
      icon={CircleAlert}
      title={title}
      action={
        <>
          {onRetry && <Button onClick={onRetry}>Try again</Button>}
          <HelpLink />
        </>
      }
    >
      <span role="alert">{sentence(error.message)}</span>
    </Empty>
  );
}

interface Asked<T> {
  data: T | undefined;
  error: { message: string } | null;
  dataUpdatedAt?: number;
  refetch: () => unknown;
}

/** A query's loading state, its error, or what its children make of its data, marked if that is old. */
export function Loaded<T>({ query, children }: { query: Asked<T>; children: (data: T) => ReactNode }) {
  const isSaid = useIsStale();
  const { data, error, dataUpdatedAt } = query;
  if (data === undefined)
    return error ? <ErrorState error={error} onRetry={() => query.refetch()} /> : <Loading />;
  return (
    <StaleContext value={isSaid || error !== null}>
      {error && !isSaid && (
        <Notice tone="invalid" action={<Button onClick={() => query.refetch()}>Try again</Button>}>
          This could not be refreshed
          {dataUpdatedAt ? (
            <>
              , and is as it was at <Age time={dataUpdatedAt} />
            </>
          ) : null}
          . {sentence(error.message)}
        </Notice>
      )}
      {children(data)}
    </StaleContext>
  );
}

const ICONS = {
  neutral: Info,
  accent: Info,
  valid: CircleCheck,
  invalid: CircleAlert,
  changed: TriangleAlert,
};

/** A message in the flow of a page. An error or a warning links to the manual. */
export function Notice({
  tone = "neutral",
  help,
  action,
  children,
}: {
  tone?: Tone;
  /** By default, the topic of the screen or form that it is in. */
  help?: HelpTopic;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div role={tone === "invalid" ? "alert" : "status"} className={clsx(styles.notice, styles[tone])}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
      {(help || tone === "invalid" || tone === "changed") && (
        <HelpLink topic={help} className={styles.help} />
      )}
    </div>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  // Green says that all is well now, which old figures cannot.
  const shown = useIsStale() && tone === "valid" ? "neutral" : tone;
  return <span className={clsx(styles.badge, styles[shown])}>{children}</span>;
}
