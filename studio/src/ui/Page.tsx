import type { ReactNode } from "react";
import styles from "./Page.module.css";

interface PageProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** A scrolling page with a heading. It also names the browser's tab. */
export function Page({ title, description, actions, children }: PageProps) {
  return (
    <div className={styles.page}>
      <title>{`${title} · Refinery`}</title>
      <div className="row">
        <div className={styles.heading}>
          <h1 className="truncate">{title}</h1>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

export function Card({
  title,
  actions,
  children,
}: {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className={styles.card}>
      {title && (
        <div className="row">
          <h2 className="grow truncate">{title}</h2>
          {actions}
        </div>
      )}
      {children}
    </section>
  );
}
