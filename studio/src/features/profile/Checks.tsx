import { Check, Plus } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Button, Card } from "@/ui";
import { isMapping, type Mapping } from "../editor/draft/flow";
import { readYaml, writeYaml } from "../editor/draft/yaml";
import styles from "./Profile.module.css";

export interface Checking {
  checks: Schemas["SuggestedCheck"][];
  /** The flow's steps, among which some of the checks may be already. */
  steps: Mapping[];
  onAdd: (step: Mapping) => void;
}

export function Checks({ checks, steps, onAdd }: Checking) {
  if (checks.length === 0) return null;
  const present = new Set(steps.map(writeYaml));
  return (
    <Card title="Suggested checks">
      <p className="muted">
        The rows keep these rules, or nearly. As a step, each takes out the rows that break it.
      </p>
      <ul className={styles.checks} aria-label="Suggested checks">
        {checks.map(({ title, step: text }) => {
          const step = readYaml(text);
          if (!isMapping(step)) return null;
          const added = present.has(writeYaml(step));
          return (
            <li key={text}>
              <span className="grow truncate" title={title}>
                {title}
              </span>
              <Button
                variant="quiet"
                icon={added ? Check : Plus}
                disabled={added}
                aria-label={`${added ? "Added" : "Add"}: ${title}`}
                onClick={() => onAdd(step)}
              >
                {added ? "Added" : "Add"}
              </Button>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
