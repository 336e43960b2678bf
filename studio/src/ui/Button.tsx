import clsx from "clsx";
import { Download, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";
import styles from "./Button.module.css";
import { Spinner } from "./States";
import { Tip } from "./Tip";

interface Look {
  variant?: "default" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

type ButtonProps = ComponentProps<"button"> & Look & { busy?: boolean };

export function Button({
  variant = "default",
  icon: Icon,
  busy,
  className,
  children,
  disabled,
  onClick,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], className)}
      disabled={disabled || busy}
      onClick={(event) => {
        // By the second click of a double click, a button that sets the server to work may mean something else.
        if (event.detail > 1 && busy !== undefined) event.preventDefault();
        else onClick?.(event);
      }}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

/** A button that shows only an icon. Its label is its name and its tooltip. */
export function IconButton({ label, className, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Tip text={label}>
      <Button variant="quiet" aria-label={label} className={clsx(styles.square, className)} {...rest} />
    </Tip>
  );
}

export function LinkButton({
  variant = "default",
  icon: Icon,
  children,
  ...rest
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link className={clsx(styles.button, styles[variant])} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

/** A link to a file of the server's, which the browser saves as it arrives. */
export function DownloadButton({ variant = "default", children, ...rest }: ComponentProps<"a"> & Look) {
  return (
    <a className={clsx(styles.button, styles[variant])} download {...rest}>
      <Download />
      {children}
    </a>
  );
}
