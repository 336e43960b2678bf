import { X } from "lucide-react";
import { Button, Select } from "@/ui";
import { textOf, type Value } from "../draft/flow";
import styles from "./Forms.module.css";
import { ChoiceInput, type Editing } from "./inputs";

/** Columns to order by, each ascending or descending. */
export function OrderInput({ columns, value = [], onChange }: Editing<Value[]> & { columns: string[] }) {
  const keys = value.map(textOf).map((text) => {
    const down = text.startsWith("-") && !columns.includes(text);
    return { column: down ? text.slice(1) : text, down };
  });
  const change = (next: typeof keys) =>
    onChange(next.length > 0 ? next.map(({ column, down }) => (down ? `-${column}` : column)) : undefined);
  return (
    <>
      {keys.map(({ column, down }, index) => (
        <div key={column} className={styles.order}>
          <span className="truncate">{column}</span>
          <Select
            aria-label={`Order of ${column}`}
            value={String(down)}
            onChange={({ target }) => change(keys.with(index, { column, down: target.value === "true" }))}
          >
            <option value="false">Ascending</option>
            <option value="true">Descending</option>
          </Select>
          <Button
            variant="quiet"
            icon={X}
            aria-label={`Remove ${column}`}
            onClick={() => change(keys.toSpliced(index, 1))}
          />
        </div>
      ))}
      <ChoiceInput
        label="Add a column to order by"
        value={undefined}
        choices={columns.filter((name) => !keys.some(({ column }) => column === name))}
        unset={keys.length > 0 ? "Then by…" : "Choose a column…"}
        onChange={(next) => change([...keys, { column: textOf(next), down: false }])}
      />
    </>
  );
}
