import { X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui";
import styles from "./SidePanel.module.css";

interface Props {
  title: string;
  onClose?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** The panel at the editor's right edge. */
export function SidePanel({ title, onClose, footer, children }: Props) {
  return (
    <aside className={styles.panel} aria-label={title}>
      <div className={styles.heading}>
        <h2 className="grow truncate">{title}</h2>
        {onClose && <IconButton icon={X} label="Close the panel" onClick={onClose} />}
      </div>
      <div className={styles.content}>{children}</div>
      {footer && <div className={styles.footer}>{footer}</div>}
    </aside>
  );
}
