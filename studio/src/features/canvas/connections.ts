import { nodeOf, upstreamOf, type Wired, type Wiring } from "../editor/draft/wiring";
import { type Block, labelOf } from "./graph";

/** What a connection asks of the flow. */
export type Connection =
  | { does: "wire"; change: Partial<Pick<Wired, "inputs" | "joined">>; words: string }
  | { does: "read"; dataset: string }
  | { does: "nothing" }
  | { does: "refuse"; reason: string };

const refuse = (reason: string): Connection => ({ does: "refuse", reason });

export const wiredOf = (wiring: Wiring, { part, index }: Block) =>
  part === "steps" || part === "targets" ? wiring[part][index] : undefined;

/** A link to a block merges the rows with its others. It takes the place of a link on the same way. */
export function connectionOf(
  wiring: Wiring,
  from: Block,
  outlet: string,
  to: Block,
  takesDataset: boolean,
): Connection {
  const reader = wiredOf(wiring, to);
  if (from.isNew || to.isNew) return refuse("the new block is not in the flow yet. Apply its form first.");
  if (from.part === "targets")
    return refuse("a target ends a branch. To work on what it gets, branch off the block before it.");
  if (to.part === "source")
    return refuse("nothing leads into a source. To merge their rows, connect both to the same step.");
  if (!reader) return refuse("a step's dataset is only read. Rows are written by a target.");
  if (from.part === "dataset") {
    return takesDataset
      ? { does: "read", dataset: from.title }
      : refuse(`${labelOf(to)}, reads no dataset. Connect it to a Reference block, such as Join.`);
  }
  if (reader.inputs.includes(outlet) || reader.joined === outlet) return { does: "nothing" };
  const upstream = upstreamOf(wiring, [outlet]);
  if (upstream.has(reader.id))
    return refuse(`that would make a loop. To run ${labelOf(to)}, later, drag it to its new place.`);

  const isOnTheWay = (input: string) =>
    nodeOf(wiring, input) === from.name
      ? input === from.name
      : takes(wiring, input, outlet) || takes(wiring, outlet, input) || !isKnown(wiring, input);
  const others = reader.inputs.filter((input) => !isOnTheWay(input));
  if (to.value.op === "join" && !to.value.dataset && others.length === reader.inputs.length)
    return { does: "wire", change: { joined: outlet }, words: `${labelOf(to)}, joins ${outlet}` };
  const words = `${labelOf(to)}, reads ${[...others, outlet].join(" and ")}`;
  return { does: "wire", change: { inputs: [...others, outlet] }, words };
}

const isKnown = (wiring: Wiring, outlet: string) =>
  wiring.sources.includes(outlet) || wiring.steps.some(({ id }) => id === nodeOf(wiring, outlet));

/** Whether the rows of one outlet have passed another. */
const takes = (wiring: Wiring, later: string, earlier: string) =>
  wiring.steps.some(({ id, inputs }) => upstreamOf(wiring, [later]).has(id) && inputs.includes(earlier));
