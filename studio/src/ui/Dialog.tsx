import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";
import { HelpContext, HelpLink, useHelp } from "./Help";
import type { HelpTopic } from "./helpTopics";
import styles from "./Overlay.module.css";

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** Its page in the manual, if that is not the page of the screen behind it. */
  help?: HelpTopic;
  size?: "small" | "medium" | "large";
  onClose: () => void;
  /** Called for Enter in a field, and for a button with `type="submit"`. */
  onSubmit?: () => void;
  /** The footer's buttons, the main one last. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  help,
  size = "small",
  onClose,
  onSubmit,
  actions,
  children,
}: DialogProps) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const topic = useHelp(help);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className={styles.scrim} />
        <Primitive.Content
          className={clsx(styles.dialog, styles[size])}
          {...(description ? {} : { "aria-describedby": undefined })}
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
        >
          <form
            onSubmit={(event) => {
              event.preventDefault();
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <div className={styles.heading}>
              <Primitive.Title>{title}</Primitive.Title>
              {description && <Primitive.Description className="muted">{description}</Primitive.Description>}
            </div>
            <HelpContext value={topic}>
              {children && <div className={styles.body}>{children}</div>}
            </HelpContext>
            {actions && <div className={styles.actions}>{actions}</div>}
          </form>
          <HelpLink topic={topic} className={styles.help} />
          <Button variant="quiet" icon={X} aria-label="Close" className={styles.close} onClick={onClose} />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({
  action,
  busy,
  onConfirm,
  ...dialog
}: Omit<DialogProps, "actions" | "onSubmit"> & { action: string; busy?: boolean; onConfirm: () => void }) {
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="danger" busy={busy}>
        {action}
      </Button>
    </>
  );
  return <Dialog {...dialog} onSubmit={onConfirm} actions={actions} />;
}
