import clsx from "clsx";
import { Check, ChevronRight, type LucideIcon } from "lucide-react";
import { DropdownMenu, Popover as Floating } from "radix-ui";
import { type ComponentProps, type ReactElement, type ReactNode, useState } from "react";
import styles from "./Overlay.module.css";

interface Anchored {
  trigger: ReactElement;
  align?: "start" | "center" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: Anchored) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className={styles.menu} align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** A menu at a point of the window, open for as long as it is rendered. */
export function MenuAt({
  at,
  label,
  onClose,
  children,
}: {
  at: { x: number; y: number };
  label: string;
  onClose: () => void;
  children: ReactNode;
}) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={onClose}>
      <DropdownMenu.Trigger
        aria-label={label}
        tabIndex={-1}
        style={{ position: "fixed", left: at.x, top: at.y }}
      />
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className={styles.menu}
          align="start"
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            // What was chosen may have taken the focus.
            if (document.activeElement === document.body) opener?.focus();
          }}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function Submenu({
  icon: Icon,
  label,
  children,
}: {
  icon: LucideIcon;
  label: string;
  children: ReactNode;
}) {
  return (
    <DropdownMenu.Sub>
      <DropdownMenu.SubTrigger className={styles.item}>
        <Icon />
        <span className="grow">{label}</span>
        <ChevronRight />
      </DropdownMenu.SubTrigger>
      <DropdownMenu.Portal>
        <DropdownMenu.SubContent className={styles.menu} collisionPadding={8}>
          {children}
        </DropdownMenu.SubContent>
      </DropdownMenu.Portal>
    </DropdownMenu.Sub>
  );
}

type ItemProps = ComponentProps<typeof DropdownMenu.Item> & {
  icon?: LucideIcon;
  /** Shown at the right edge: a shortcut or a count. */
  hint?: ReactNode;
  current?: boolean;
  danger?: boolean;
};

export function MenuItem({ icon: Icon, hint, current, danger, children, ...rest }: ItemProps) {
  return (
    <DropdownMenu.Item
      className={clsx(styles.item, danger && styles.danger)}
      aria-current={current}
      {...rest}
    >
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {hint && <span className="muted">{hint}</span>}
      {current && <Check />}
    </DropdownMenu.Item>
  );
}

export const MenuLabel = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className={styles.label}>{children}</DropdownMenu.Label>
);

export const MenuSeparator = () => <DropdownMenu.Separator className={styles.separator} />;

/** A small panel beside its trigger, for more than a menu can hold. */
export function Popover({
  trigger,
  align = "start",
  label,
  children,
  ...state
}: Anchored & { label: string; open?: boolean; onOpenChange?: (open: boolean) => void }) {
  return (
    <Floating.Root {...state}>
      <Floating.Trigger asChild>{trigger}</Floating.Trigger>
      <Floating.Portal>
        <Floating.Content
          className={styles.popover}
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </Floating.Content>
      </Floating.Portal>
    </Floating.Root>
  );
}
