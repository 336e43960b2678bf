import { type Block, labelOf } from "./graph";

/** What a connection asks of the flow. */
export type Connection =
  | { does: "move"; to: number }
  | { does: "read"; dataset: string }
  | { does: "nothing" }
  | { does: "refuse"; reason: string };

const refuse = (reason: string): Connection => ({ does: "refuse", reason });

/** A flow is one line from its source to its targets, and datasets feed steps from the side. */
export function connectionOf(from: Block, to: Block, steps: number, takesDataset: boolean): Connection {
  if (from.isNew || to.isNew) return refuse("the new block is not in the flow yet. Apply its form first.");
  if (from.part === "targets")
    return refuse("a target ends the flow. To work on what it gets, make another flow that reads it.");
  if (to.part === "source")
    return refuse("nothing leads into a source. To add a dataset's rows, use a Union step.");
  if (to.part === "dataset") return refuse("a step's dataset is only read. Rows are written by a target.");
  if (from.part === "dataset") {
    return takesDataset
      ? { does: "read", dataset: from.title }
      : refuse(`${labelOf(to)}, reads no dataset. Connect it to a Reference block, such as Join.`);
  }
  if (to.part === "targets") {
    return from.index === steps - 1
      ? { does: "nothing" }
      : refuse(
          "a flow does not branch: every target gets its rows from the last step. " +
            "To send it only some of them, give the target a condition under When.",
        );
  }
  if (to.index <= from.index)
    return refuse(`that would make a loop. To run ${labelOf(to)}, later, drag it to its new place.`);
  return to.index === from.index + 1 ? { does: "nothing" } : { does: "move", to: from.index + 1 };
}
