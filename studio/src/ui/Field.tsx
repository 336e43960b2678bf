import clsx from "clsx";
import { type ComponentProps, createContext, type ReactNode, useContext, useId } from "react";
import styles from "./Field.module.css";
import { sentence } from "./format";

interface Control {
  id?: string;
  "aria-labelledby"?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const FieldContext = createContext<Control>({});

/** The attributes that tie a control to the {@link Field} around it. */
export const useControl = () => useContext(FieldContext);

interface FieldProps {
  label: string;
  help?: ReactNode;
  error?: string | null;
  /** For several controls, which then each need an `aria-label`. */
  group?: boolean;
  children: ReactNode;
}

/** A label, a control, and its help or error. */
export function Field({ label, help, error, group, children }: FieldProps) {
  const id = useId();
  const note = error ? sentence(error) : help;
  const described = { "aria-labelledby": `${id}-label`, "aria-describedby": note ? `${id}-note` : undefined };
  return (
    <div className={styles.field} {...(group && { role: "group", ...described })}>
      <label id={`${id}-label`} htmlFor={group ? undefined : id}>
        {label}
      </label>
      <FieldContext value={group ? {} : { id, ...described, "aria-invalid": Boolean(error) }}>
        {children}
      </FieldContext>
      {note && (
        <p id={`${id}-note`} className={error ? styles.error : styles.help}>
          {note}
        </p>
      )}
    </div>
  );
}

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return (
    <input
      autoComplete="off"
      spellCheck={false}
      className={clsx(styles.control, className)}
      {...useControl()}
      {...rest}
    />
  );
}

export function TextArea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea rows={3} className={clsx(styles.control, className)} {...useControl()} {...rest} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">) {
  return <select className={clsx(styles.control, className)} {...useControl()} {...rest} />;
}

export function Checkbox({ label, ...rest }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className={styles.check}>
      <input type="checkbox" {...rest} />
      {label}
    </label>
  );
}

/** Around a second control in a {@link Field}, which has its own `aria-label`. */
export const OwnControl = ({ children }: { children: ReactNode }) => (
  <FieldContext value={{}}>{children}</FieldContext>
);
