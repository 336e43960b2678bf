import { Upload } from "lucide-react";
import { useState } from "react";
import styles from "./FileDrop.module.css";
import { Spinner } from "./States";

interface Props {
  label: string;
  hint?: string;
  busy?: boolean;
  /** One line high, for a form. */
  compact?: boolean;
  onFile: (file: File) => void;
}

/** A place to drop a file on, or to click for the file chooser. */
export function FileDrop({ label, hint, busy, compact, onFile }: Props) {
  const [over, setOver] = useState(false);
  const take = (file: File | undefined) => file && !busy && onFile(file);
  return (
    <label
      className={compact ? styles.compact : styles.roomy}
      data-over={over || undefined}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files[0]);
      }}
    >
      {busy ? <Spinner /> : <Upload />}
      <span>{busy ? "Uploading…" : label}</span>
      {hint && <small className="muted">{hint}</small>}
      <input
        type="file"
        className="visually-hidden"
        onChange={({ target }) => {
          take(target.files?.[0]);
          target.value = "";
        }}
      />
    </label>
  );
}
