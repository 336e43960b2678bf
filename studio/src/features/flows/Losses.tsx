import { plural } from "@/ui";
import styles from "./Flows.module.css";
import { openRejects, type Status } from "./queries";

/** What comes of a flow when it is deleted. */
export function Losses({ flow }: { flow: Status }) {
  const unread = flow.lag + flow.counts.pending;
  return (
    <ul className={styles.consequences}>
      <li>Its versions and counts go, and all that its steps remember, such as duplicates seen.</li>
      <li>Any open windows are written first, as they stand.</li>
      {flow.sinks.length > 0 && <li>Its sinks write the rows that are waiting, and then stop.</li>}
      {unread > 0 && <li>About {plural(unread, "record")} of its source will not be refined.</li>}
      {openRejects(flow) > 0 && (
        <li>
          <strong>{plural(openRejects(flow), "open reject")}</strong> can no longer be replayed. Replay or
          export them first.
        </li>
      )}
    </ul>
  );
}
