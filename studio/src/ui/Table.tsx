import type { Key, ReactNode } from "react";
import styles from "./Table.module.css";

export interface TableColumn<T> {
  header: string;
  cell: (row: T) => ReactNode;
  /** Right-aligned, for numbers and a row's buttons. */
  end?: boolean;
  /** The header is for screen readers only. */
  unlabelled?: boolean;
  width?: number | string;
}

interface TableProps<T> {
  label: string;
  rows: readonly T[];
  columns: TableColumn<T>[];
  rowKey: (row: T, index: number) => Key;
}

/** A list of things. Data has the editor's grid. */
export function Table<T>({ label, rows, columns, rowKey }: TableProps<T>) {
  return (
    <div className={styles.frame} role="group" aria-label={label} tabIndex={0}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, end, unlabelled, width }, index) => (
              <th key={index} scope="col" className={end ? styles.end : undefined} style={{ width }}>
                {unlabelled ? <span className="visually-hidden">{header}</span> : header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={rowKey(row, position)}>
              {columns.map(({ cell, end }, index) => (
                <td key={index} className={end ? styles.end : undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
