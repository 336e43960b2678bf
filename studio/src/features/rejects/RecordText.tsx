import { CellText } from "../editor/grid/CellText";
import { fieldsOf, type Reject, shown } from "./lines";
import styles from "./Rejects.module.css";

/** A record, with the field at fault marked. */
export function RecordText({ record, column }: Pick<Reject, "record" | "column">) {
  const fields = fieldsOf(record);
  if (!fields) return <code className={styles.record}>{shown(record)}</code>;
  return (
    <div className={styles.record}>
      {fields.map(([name, value]) => (
        <span key={name} className={name === column ? styles.fault : undefined}>
          <span className="muted">{name}</span> <CellText text={shown(value)} />
        </span>
      ))}
    </div>
  );
}
