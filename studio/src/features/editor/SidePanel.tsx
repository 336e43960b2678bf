import { X } from "lucide-react";
import type { ReactNode } from "react";
import { HelpContext, HelpLink, type HelpTopic, IconButton, useHelp } from "@/ui";
import styles from "./SidePanel.module.css";

interface Props {
  title: string;
  /** Its page in the manual, if that is not the tab's. */
  help?: HelpTopic;
  onClose?: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

/** The panel at the editor's right edge. */
export function SidePanel({ title, help, onClose, footer, children }: Props) {
  const topic = useHelp(help);
  return (
    <aside className={styles.panel} aria-label={title}>
      <div className={styles.heading}>
        <h2 className="grow truncate">{title}</h2>
        <HelpLink topic={topic} />
        {onClose && <IconButton icon={X} label="Close the panel" onClick={onClose} />}
      </div>
      <div className={styles.content}>
        <HelpContext value={topic}>{children}</HelpContext>
      </div>
      {footer && <div className={styles.footer}>{footer}</div>}
    </aside>
  );
}
