import { plural } from "@/ui";
import styles from "./Flows.module.css";
import { openRejects, type Status } from "./queries";

/** What goes with a flow when it is deleted. */
export function Losses({ flow }: { flow: Status }) {
  const { counts, sinks } = flow;
  const unwritten = counts.pending + sinks.reduce((sum, { lag }) => sum + lag, 0);
  return (
    <ul className={styles.consequences}>
      <li>Its versions and counts are deleted.</li>
      <li>So is all that its steps remember, such as duplicates seen and totals of open windows.</li>
      {openRejects(flow) > 0 && (
        <li>
          <strong>{plural(openRejects(flow), "open reject")}</strong> can no longer be replayed. Replay or
          export them first.
        </li>
      )}
      {(unwritten > 0 || sinks.length > 0) && (
        <li>
          Records that it has read but not yet written are dropped: about {plural(unwritten, "record")} now.
        </li>
      )}
    </ul>
  );
}
