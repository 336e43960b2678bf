import { type Flow, listOf, type Mapping, moved, textOf } from "./flow";
import {
  freeId,
  isLine,
  outletAfter,
  outletsOf,
  readersOf,
  upstreamOf,
  type Wired,
  type Wiring,
  wiringOf,
  withWiring,
} from "./wiring";

/** Where new steps or a new target go. */
export interface Spot {
  /** In the list of steps. */
  index: number;
  /** The outlet that they read; by default that of the step above. */
  after?: string;
  /** Whether the outlet's other readers go on reading it, rather than the new steps. */
  branch?: boolean;
}

/** After an outlet, and next to it in the list. A branch comes last. */
export function spotAfter(flow: Flow, after: string, branch = false): Spot {
  const wiring = wiringOf(flow);
  const own = wiring.steps.findIndex((step) => step.id === after || outletsOf(step).includes(after));
  const reader = wiring.steps.findIndex(({ inputs }) => inputs.includes(after));
  const isPlain = own >= 0 && wiring.steps[own]?.id === after;
  const isOpen = branch || (readersOf(wiring, after).length === 0 && !isPlain);
  const index = isOpen ? -1 : isPlain ? own + 1 : after === wiring.sources[0] ? 0 : reader;
  return { index: index < 0 ? flow.steps.length : index, after, branch };
}

export const outletAt = (wiring: Wiring, { index, after }: Spot) =>
  outletAfter(wiring, after ?? wiring.steps[index - 1]?.id ?? wiring.sources[0] ?? "");

/** Has the readers of some outlets read others in their place. */
function redirected(wiring: Wiring, instead: (outlet: string) => string[] | undefined): Wiring {
  const follow = (each: Wired): Wired => ({
    ...each,
    inputs: [...new Set(each.inputs.flatMap((outlet) => instead(outlet) ?? outlet))],
    joined: each.joined === undefined ? undefined : (instead(each.joined) ?? [each.joined])[0],
  });
  return { ...wiring, steps: wiring.steps.map(follow), targets: wiring.targets.map(follow) };
}

/** Steps one after the other. The first may name inputs of its own. */
function chained(wiring: Wiring, values: Mapping[], inputs: string[], lastId?: string): Wired[] {
  const chain: Wired[] = [];
  for (const value of values) {
    const taken = [...wiring.sources, ...[...wiring.steps, ...chain].map(({ id }) => id)];
    const above = chain.at(-1);
    const isLast = chain.length === values.length - 1;
    chain.push({
      id: textOf(value.id) || (isLast && lastId) || freeId(textOf(value.op) || "step", taken),
      value,
      inputs: above
        ? outletsOf(above).slice(0, 1)
        : value.input == null
          ? inputs
          : listOf(value.input).map(textOf),
      joined: (value.op === "join" && textOf(value.with)) || undefined,
    });
  }
  return chain;
}

function inserted(wiring: Wiring, spot: Spot, values: Mapping[]): Wiring {
  const after = outletAt(wiring, spot);
  const chain = chained(wiring, values, [after]);
  const last = chain.at(-1);
  const onward =
    last && !spot.branch && chain[0]?.inputs.includes(after) ? outletsOf(last).slice(0, 1) : [after];
  const others = redirected(wiring, (outlet) => (outlet === after ? onward : undefined));
  return { ...others, steps: others.steps.toSpliced(spot.index, 0, ...chain) };
}

/** The step's readers read what it read. */
function removed(wiring: Wiring, index: number): Wiring {
  const step = wiring.steps[index];
  if (!step) return wiring;
  const own = [step.id, ...outletsOf(step)];
  return redirected({ ...wiring, steps: wiring.steps.toSpliced(index, 1) }, (outlet) =>
    own.includes(outlet) ? step.inputs : undefined,
  );
}

export const insertSteps = (flow: Flow, spot: Spot, values: Mapping[]) =>
  withWiring(flow, inserted(wiringOf(flow), spot, values));

export const removeStep = (flow: Flow, index: number) => withWiring(flow, removed(wiringOf(flow), index));

/** Puts other steps in the place of some. Their readers follow a new id, and a route that was renamed. */
export function replaceSteps(flow: Flow, index: number, values: Mapping[], count = 1): Flow {
  const wiring = wiringOf(flow);
  const [first, last] = [wiring.steps[index], wiring.steps[index + count - 1]];
  if (!first || !last) return flow;
  const chain = chained(wiring, values, first.inputs, last.id);
  const next = chain.at(-1) ?? last;
  const [before, now] = [outletsOf(last), outletsOf(next)];
  const heirOf = (outlet: string) =>
    now.find((each) => each.slice(next.id.length) === outlet.slice(last.id.length)) ??
    (before.length === now.length || before.length === 1 ? now[before.indexOf(outlet)] : outlet);
  const others = redirected(wiring, (outlet) =>
    before.includes(outlet) ? [heirOf(outlet) ?? outlet] : undefined,
  );
  return withWiring(flow, { ...others, steps: others.steps.toSpliced(index, count, ...chain) });
}

/** A route cannot move, as each of its outlets has a way of its own. */
export const canMove = (flow: Flow, index: number) => flow.steps[index]?.op !== "route";

/** Moves a step behind one that is further down the list, or ahead of one that is further up. */
export function moveStep(flow: Flow, from: number, to: number): Flow {
  const wiring = wiringOf(flow);
  if (isLine(wiring) && flow.steps.every(({ input }) => input == null))
    return { ...flow, steps: moved(flow.steps, from, to) };
  const step = wiring.steps[from];
  if (!step || from === to || !canMove(flow, from)) return flow;
  const rest = removed(wiring, from);
  const other = rest.steps[to > from ? to - 1 : to];
  if (!other) return flow;
  if (to < from) {
    const pair = [
      { ...step, inputs: other.inputs },
      { ...other, inputs: [step.id] },
    ];
    return withWiring(flow, { ...rest, steps: rest.steps.toSpliced(to, 1, ...pair) });
  }
  const after = outletAfter(rest, other.id);
  const others = redirected(rest, (outlet) => (outlet === after ? [step.id] : undefined));
  return withWiring(flow, { ...others, steps: others.steps.toSpliced(to, 0, { ...step, inputs: [after] }) });
}

/** Changes what a step or a target reads. */
export function connect(flow: Flow, id: string, change: Partial<Pick<Wired, "inputs" | "joined">>): Flow {
  const wiring = wiringOf(flow);
  const changed = (each: Wired) => (each.id === id ? { ...each, ...change } : each);
  return withWiring(flow, {
    ...wiring,
    steps: wiring.steps.map(changed),
    targets: wiring.targets.map(changed),
  });
}

/** Adds a target or changes one. An input that its value names comes before the one given here. */
export function setTarget(flow: Flow, index: number, isNew: boolean, value: Mapping, after?: string): Flow {
  const wiring = wiringOf(flow);
  const kept = isNew ? undefined : wiring.targets[index]?.inputs;
  const inputs =
    value.input == null
      ? (kept ?? [outletAt(wiring, { index: flow.steps.length, after })])
      : listOf(value.input).map(textOf);
  const targets = wiring.targets.toSpliced(index, Number(!isNew), { id: "", value, inputs });
  return withWiring(flow, { ...wiring, targets });
}

/** Adds a source, or changes or renames the one in this place. */
export function setSource(flow: Flow, index: number, name: string, value: Mapping): Flow {
  const wiring = wiringOf(flow);
  const old = wiring.sources[index];
  const sources = Object.fromEntries(Object.entries(flow.sources).toSpliced(index, 1, [name, value]));
  const renamed = redirected(wiring, (outlet) => (outlet === old ? [name] : undefined));
  return withWiring({ ...flow, sources }, { ...renamed, sources: Object.keys(sources) });
}

/** What read only this source goes on naming it, and so shows that it needs another input. */
export function removeSource(flow: Flow, name: string): Flow {
  const { sources, steps, targets } = wiringOf(flow);
  const without = (each: Wired) =>
    each.inputs.length > 1 ? { ...each, inputs: each.inputs.filter((outlet) => outlet !== name) } : each;
  const left = Object.fromEntries(Object.entries(flow.sources).filter(([each]) => each !== name));
  return withWiring(
    { ...flow, sources: left },
    {
      sources: sources.filter((each) => each !== name),
      steps: steps.map(without),
      targets: targets.map(without),
    },
  );
}

/** Only what leads to an outlet, as a flow without targets whose last step gives that outlet's rows. */
export function cutAt(flow: Flow, outlet: string): Flow {
  const wiring = wiringOf(flow);
  const kept = upstreamOf(wiring, [outlet]);
  const steps = wiring.steps.filter(({ id }) => kept.has(id));
  const sources = Object.entries(flow.sources).filter(([name]) => kept.has(name));
  const isLast = (steps.at(-1)?.id ?? sources[0]?.[0]) === outlet;
  const end = isLast ? [] : chained(wiring, [{ op: "filter", keep: "true" }], [outlet]);
  return withWiring(
    { ...flow, sources: Object.fromEntries(sources) },
    { sources: sources.map(([name]) => name), steps: [...steps, ...end], targets: [] },
  );
}
