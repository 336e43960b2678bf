import type { Schemas } from "@/api/client";
import { CellText } from "../grid/CellText";
import { useOpened } from "../pointing/useOpened";
import { useEditor } from "../session";
import styles from "./ColumnPanel.module.css";

/** The values inside a cell's object or list. Each leads to the steps for its path. */
export function InnerValues({ values }: { values: Schemas["InnerValue"][] }) {
  const { select } = useEditor();
  const { reveal } = useOpened();
  return (
    <section className={styles.section}>
      <h3>Inside this cell</h3>
      <ul className={styles.inner} aria-label="Values inside">
        {values.map(({ path, text }, index) => (
          <li key={index}>
            <button
              onClick={() => {
                reveal(path);
                select({ columns: [path], cell: { text } });
              }}
            >
              <span className="muted">{path}</span>
              <span className="truncate">{text === null ? "missing" : <CellText text={text} />}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
