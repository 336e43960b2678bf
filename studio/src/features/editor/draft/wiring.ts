import { type Flow, isMapping, listOf, type Mapping, textOf } from "./flow";

/** A step or a target with its inputs spelt out, whether or not the flow's text names them. */
export interface Wired {
  id: string;
  value: Mapping;
  /** Each is an outlet: a source's name, a step's id, or ROUTE.NAME. */
  inputs: string[];
  /** The outlet that a join matches its rows with. */
  joined?: string;
}

export interface Wiring {
  sources: string[];
  steps: Wired[];
  targets: Wired[];
}

export function freeId(wanted: string, taken: string[]): string {
  let id = wanted;
  for (let repeat = 2; [...taken, "source", "target"].includes(id); repeat++) id = `${wanted}_${repeat}`;
  return id;
}

/** What a step or target reads if it names nothing. */
const usualInput = (sources: string[], above: { id: string } | undefined) => above?.id ?? sources[0] ?? "";

export function wiringOf(flow: Flow): Wiring {
  const sources = Object.keys(flow.sources);
  const taken = [...sources, ...flow.steps.map(({ id }) => textOf(id))];
  const wired = (id: string, value: Mapping, above: Wired | undefined): Wired => ({
    id,
    value,
    inputs: value.input == null ? [usualInput(sources, above)] : listOf(value.input).map(textOf),
    joined: value.op === "join" && value.with != null ? textOf(value.with) : undefined,
  });
  const steps: Wired[] = [];
  for (const value of flow.steps) {
    const id = textOf(value.id) || freeId(textOf(value.op) || "step", taken);
    taken.push(id);
    steps.push(wired(id, value, steps.at(-1)));
  }
  const targets = flow.targets.map((value, index) => wired(`targets[${index}]`, value, steps.at(-1)));
  return { sources, steps, targets };
}

/** The flow with this wiring. It names an input, and gives a step an id, only where it must. */
export function withWiring(flow: Flow, wiring: Wiring): Flow {
  const { sources, steps, targets } = wiring;
  function connected({ value, inputs, joined }: Wired, above: Wired | undefined): Mapping {
    const isUsual = inputs.join() === usualInput(sources, above);
    const isWritten =
      value.input == null ? isUsual : listOf(value.input).map(textOf).join() === inputs.join();
    const input = isUsual ? undefined : inputs.length === 1 ? inputs[0] : inputs;
    const own = isWritten ? value : { ...value, input };
    return value.op !== "join" || textOf(value.with) === (joined ?? "") ? own : { ...own, with: joined };
  }
  const written = {
    steps: steps.map((step, index) => connected(step, steps[index - 1])),
    targets: targets.map((target) => connected(target, steps.at(-1))),
  };
  const named = [...written.steps, ...written.targets]
    .flatMap((value) => [...listOf(value.input), ...(value.op === "join" ? listOf(value.with) : [])])
    .map((outlet) => nodeOf(wiring, textOf(outlet)));
  const identified = written.steps.map((value, index) => {
    const id = steps[index]?.id ?? "";
    if (value.id != null || !named.includes(id)) return value;
    return Object.assign({ op: value.op, id }, value, { id });
  });
  return { ...flow, steps: identified, targets: written.targets };
}

/** The source or step that an outlet belongs to. */
export const nodeOf = ({ steps }: Wiring, outlet: string) =>
  steps.find((step) => step.id === outlet || outletsOf(step).includes(outlet))?.id ?? outlet;

export const routesOf = ({ op, routes }: Mapping) =>
  op === "route" && isMapping(routes) ? Object.keys(routes) : [];

export function outletsOf({ id, value }: Pick<Wired, "id" | "value">): string[] {
  const routes = routesOf(value);
  return routes.length > 0 ? routes.map((route) => `${id}.${route}`) : [id];
}

export const allOutlets = ({ sources, steps }: Wiring) => [...sources, ...steps.flatMap(outletsOf)];

export const readsOf = ({ inputs, joined }: Wired) => (joined === undefined ? inputs : [...inputs, joined]);

export const readersOf = (wiring: Wiring, outlet: string) =>
  [...wiring.steps, ...wiring.targets].filter((each) =>
    readsOf(each).some((read) => read === outlet || nodeOf(wiring, read) === outlet),
  );

/** The sources and steps whose rows reach these outlets, the outlets' own included. */
export function upstreamOf(wiring: Wiring, outlets: string[]): Set<string> {
  const found = new Set(outlets.map((outlet) => nodeOf(wiring, outlet)));
  for (const id of found) {
    const step = wiring.steps.find((each) => each.id === id);
    if (step) readsOf(step).forEach((outlet) => found.add(nodeOf(wiring, outlet)));
  }
  return found;
}

/** Whether every row takes the same way: from one source, through each step in turn. */
export function isLine({ sources, steps, targets }: Wiring): boolean {
  const follows = (each: Wired, above: Wired | undefined) =>
    readsOf(each).join() === usualInput(sources, above) && each.value.op !== "route";
  return (
    sources.length <= 1 &&
    steps.every((step, index) => follows(step, steps[index - 1])) &&
    targets.every((target) => follows(target, steps.at(-1)))
  );
}

/** What lies on the way to an outlet, and what follows it until the way divides. */
export function pathThrough(wiring: Wiring, outlet: string): Set<string> {
  const path = upstreamOf(wiring, [outlet]);
  for (let at = outlet; ;) {
    const readers = readersOf(wiring, at);
    const [only] = readers;
    const isEnd = readers.every((reader) => wiring.targets.includes(reader));
    if (isEnd) readers.forEach(({ id }) => path.add(id));
    if (isEnd || !only || readers.length > 1 || path.has(only.id)) return path;
    path.add(only.id);
    at = only.id;
  }
}

/** Where a new step after this source or step goes on from: of routes, the first that nothing reads. */
export function outletAfter(wiring: Wiring, node: string): string {
  const step = wiring.steps.find(({ id }) => id === node);
  const outlets = step ? outletsOf(step) : [node];
  return outlets.find((outlet) => readersOf(wiring, outlet).length === 0) ?? outlets[0] ?? node;
}

/** Whether a step reads the one above it, and is alone in that. */
export function follows(wiring: Wiring, index: number): boolean {
  const [above, step] = [wiring.steps[index - 1], wiring.steps[index]];
  return above !== undefined && step?.inputs.join() === above.id && readersOf(wiring, above.id).length === 1;
}

/** The indexes of some steps, each after those that it reads, and otherwise as they are written. */
export function inOrder(wiring: Wiring, ids: Set<string>): number[] {
  const seen = new Set<string>();
  function upTo(id: string): number[] {
    const index = wiring.steps.findIndex((step) => step.id === id);
    const step = wiring.steps[index];
    if (!step || seen.has(id) || !ids.has(id)) return [];
    seen.add(id);
    return [...readsOf(step).flatMap((outlet) => upTo(nodeOf(wiring, outlet))), index];
  }
  return wiring.steps.flatMap(({ id }) => upTo(id));
}
