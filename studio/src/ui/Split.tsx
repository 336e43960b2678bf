import type { ReactNode } from "react";
import styles from "./Page.module.css";

/** Two parts side by side, or one above the other on a narrow screen. `columns` is a CSS grid template. */
export const Split = ({ columns, children }: { columns: string; children: ReactNode }) => (
  <div className={styles.split} style={{ "--columns": columns } as object}>
    {children}
  </div>
);
