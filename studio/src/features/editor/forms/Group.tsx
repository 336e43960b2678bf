import { type ReactNode, useState } from "react";
import styles from "./Forms.module.css";

/** A part of a form that folds away. It opens when there is reason to, and never shuts by itself. */
export function Group({ label, open, children }: { label: string; open: boolean; children: ReactNode }) {
  const [opened, setOpened] = useState(open);
  if (open && !opened) setOpened(true);
  return (
    <details
      className={styles.group}
      open={opened || undefined}
      // The browser refuses the form in silence if it cannot show the control at fault.
      onInvalidCapture={({ currentTarget }) => void (currentTarget.open = true)}
    >
      <summary>{label}</summary>
      {children}
    </details>
  );
}
