import { isMap, isNode, parseDocument } from "yaml";
import { isMapping, listOf, type Mapping, textOf, type Value } from "../editor/draft/flow";
import { editYaml, readYaml, writeYaml } from "../editor/draft/yaml";
import { TECHNOLOGIES } from "./technologies";

export const HANDLERS = ["start", "error", "finish"] as const;

export interface Named<T> {
  name: string;
  value: T;
}

/** A block while it is filled in, when names may be missing and lists of steps half typed. */
export interface Definition {
  /** The keys that need no other shape. */
  plain: Mapping;
  inputs: Named<Mapping>[];
  outputs: Named<string>[];
  code: string;
  handlers: Record<string, string>;
}

/** What is wrong, with the keys that lead to it. */
export interface Fault {
  path: string[];
  message: string;
}

export const STARTER = writeYaml({
  name: "",
  description: "",
  category: "code",
  technology: "expression",
  inputs: { column: { type: "column" } },
  outputs: { result: "string" },
  code: TECHNOLOGIES.expression?.starter,
});

export const mappingOf = (value: Value | undefined): Mapping => (isMapping(value) ? value : {});

const stepsText = (steps: Value | undefined) =>
  listOf(steps).length === 0
    ? ""
    : writeYaml({ steps: listOf(steps) })
        .replace(/^steps:\n|^ {2}/gm, "")
        .trimEnd();

/** Null if the text is not YAML with keys at the top. */
export function readDefinition(text: string): Definition | null {
  const plain = readYaml(text);
  if (!isMapping(plain)) return null;
  const named = <T>(key: string, read: (value: Value | undefined) => T) =>
    Object.entries(mappingOf(plain[key])).map(([name, value]) => ({ name, value: read(value) }));
  return {
    plain,
    inputs: named("inputs", mappingOf),
    outputs: named("outputs", textOf),
    code: typeof plain.code === "object" ? stepsText(plain.code) : textOf(plain.code),
    handlers: Object.fromEntries(HANDLERS.map((key) => [key, stepsText(mappingOf(plain.handlers)[key])])),
  };
}

/** Writes over the text that it was read from, whose comments stay. Faults are what no text can hold. */
export function writeDefinition(base: string, { plain, inputs, outputs, code, handlers }: Definition) {
  const faults: Fault[] = [];
  const unlessEmpty = (mapping: Mapping) =>
    Object.values(mapping).some((value) => value !== undefined) ? mapping : undefined;

  function steps(text: string, ...path: string[]) {
    const value = readYaml(text);
    if (value === undefined)
      faults.push({
        path,
        message: "this is not YAML; write a line for each step, like - {op: trim, column: a}",
      });
    return value ?? undefined;
  }

  function byName(key: string, rows: Named<Value>[]) {
    rows.forEach(({ name }, index) => {
      if (name === "" || rows.findIndex((row) => row.name === name) < index)
        faults.push({ path: [key], message: `each of the ${key} needs a name of its own` });
    });
    return unlessEmpty(Object.fromEntries(rows.map(({ name, value }) => [name, value])));
  }

  const lists = Object.entries(handlers).map(([key, text]) => [key, steps(text, "handlers", key)]);
  const text = editYaml(base, {
    ...plain,
    inputs: byName("inputs", inputs),
    outputs: byName("outputs", outputs),
    code: plain.technology === "steps" ? (steps(code, "code") ?? []) : code,
    handlers: unlessEmpty({ ...mappingOf(plain.handlers), ...Object.fromEntries(lists) }),
    limits: unlessEmpty(mappingOf(plain.limits)),
  });
  return { text, faults };
}

/** The keys that lead to a place in a block's text. */
export function pathAt(text: string, offset: number): string[] {
  function within(node: unknown): string[] {
    if (!isMap(node)) return [];
    const pair = node.items.findLast(({ key }) => isNode(key) && (key.range?.[0] ?? 0) <= offset);
    return pair ? [String(pair.key), ...within(pair.value)] : [];
  }
  return within(parseDocument(text).contents);
}
