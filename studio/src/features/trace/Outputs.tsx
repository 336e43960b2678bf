import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Table } from "@/ui";
import { parseOrKeep } from "../rejects/lines";
import { RecordText } from "../rejects/RecordText";
import { useTraceAddress } from "./address";
import styles from "./Trace.module.css";

interface Props {
  label: string;
  outputs: Schemas["TraceOutput"][];
  /** The flow in which each links to its trace. */
  tracedIn?: string;
}

export function Outputs({ label, outputs, tracedIn }: Props) {
  const addressOf = useTraceAddress(tracedIn ?? "");
  return (
    <Table
      label={label}
      rows={outputs}
      rowKey={({ position }) => position}
      columns={[
        {
          header: label,
          width: "25%",
          cell: ({ position }) => (
            <span className={styles.text}>
              {tracedIn ? <Link to={addressOf(position)}>{position}</Link> : position}
            </span>
          ),
        },
        { header: "Version", width: 80, cell: ({ version }) => version },
        { header: "Key", cell: ({ key }) => <code className={styles.text}>{key}</code> },
        {
          header: "Value",
          cell: ({ value }) =>
            value == null ? (
              <span className="muted">A tombstone</span>
            ) : (
              <RecordText record={parseOrKeep(value)} column={null} />
            ),
        },
      ]}
    />
  );
}
