import { Select } from "@/ui";
import { nameOf } from "../draft/naming";
import { allOutlets, nodeOf, readersOf } from "../draft/wiring";
import { useEditor } from "../session";
import styles from "./Steps.module.css";

/** Chooses which way through a flow the list shows: that to a target, or to an end without one. */
export function BranchPicker({ path }: { path: Set<string> }) {
  const { wiring, outlet, viewAfter } = useEditor();
  const ends = [
    ...wiring.targets.flatMap(({ id, value, inputs }) =>
      inputs.map((input) => ({
        key: `${id} ${input}`,
        label: `To ${nameOf(value)}${inputs.length > 1 ? `, from ${input}` : ""}`,
        outlet: input,
        isShown: path.has(id) && path.has(nodeOf(wiring, input)),
      })),
    ),
    ...allOutlets(wiring)
      .filter((each) => readersOf(wiring, each).length === 0)
      .map((each) => ({
        key: each,
        label: `${each}, which has no target`,
        outlet: each,
        isShown: each === outlet,
      })),
  ];
  const shown = ends.find((end) => end.outlet === outlet) ?? ends.find(({ isShown }) => isShown);

  function choose(key: string) {
    const end = ends.find((each) => each.key === key)?.outlet ?? outlet;
    viewAfter(wiring.steps.findIndex(({ id }) => id === nodeOf(wiring, end)) + 1, undefined, end);
  }

  return (
    <div className={styles.branch}>
      <Select aria-label="Branch" value={shown?.key ?? ""} onChange={({ target }) => choose(target.value)}>
        {!shown && <option value="">Several branches go on from here</option>}
        {ends.map(({ key, label }) => (
          <option key={key} value={key}>
            {label}
          </option>
        ))}
      </Select>
    </div>
  );
}
