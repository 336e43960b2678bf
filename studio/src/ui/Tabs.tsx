import type { LucideIcon } from "lucide-react";
import { ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";
import { NavLink, type To } from "react-router";
import styles from "./Tabs.module.css";

/** Tabs that are links, so that each has an address. */
export function Tabs({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav aria-label={label} className={styles.tabs}>
      {children}
    </nav>
  );
}

export function Tab({
  icon: Icon,
  children,
  ...link
}: {
  to: To;
  end?: boolean;
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <NavLink className={styles.tab} {...link}>
      {Icon && <Icon />}
      {children}
    </NavLink>
  );
}

interface SegmentsProps<T> {
  label: string;
  value: T;
  options: readonly { value: T; label: ReactNode }[];
  onChange: (value: T) => void;
}

/** One choice among a few, all in sight. Its options have the role `radio`. */
export function Segments<T extends string>({ label, value, options, onChange }: SegmentsProps<T>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      className={styles.segments}
      value={value}
      onValueChange={(next) => next && onChange(next as T)}
    >
      {options.map((option) => (
        <ToggleGroup.Item key={option.value} value={option.value}>
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}
