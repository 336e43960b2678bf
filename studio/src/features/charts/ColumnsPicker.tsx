import { X } from "lucide-react";
import { Select } from "@/ui";
import styles from "./Charts.module.css";

interface Props {
  label: string;
  chosen: string[];
  offered: string[];
  most: number;
  onChange: (names: string[]) => void;
}

/** Columns in the order in which they were added. */
export function ColumnsPicker({ label, chosen, offered, most, onChange }: Props) {
  const others = offered.filter((name) => !chosen.includes(name));
  return (
    <div className={styles.chips}>
      {chosen.map((name) => (
        <button
          key={name}
          type="button"
          aria-label={`Remove ${name}`}
          onClick={() => onChange(chosen.filter((other) => other !== name))}
        >
          <span className="truncate">{name}</span>
          <X />
        </button>
      ))}
      <Select
        aria-label={label}
        value={-1}
        disabled={others.length === 0 || chosen.length >= most}
        onChange={(event) => onChange([...chosen, others[Number(event.target.value)] as string])}
      >
        <option value={-1}>{chosen.length >= most ? `At most ${most}` : "Add a column"}</option>
        {others.map((name, index) => (
          <option key={name} value={index}>
            {name}
          </option>
        ))}
      </Select>
    </div>
  );
}
