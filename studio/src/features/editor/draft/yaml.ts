import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Pair,
  parseDocument,
  Scalar,
  visit,
  YAMLMap,
  YAMLSeq,
} from "yaml";
import { Digits, type Flow, isMapping, listOf, type Mapping, textOf, unquoted, type Value } from "./flow";

// Every scalar is read as text, so that what an edit does not touch is written as it was.
const READING = { schema: "failsafe" } as const;
const WRITING = { lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true };
const SAFE_UNQUOTED = /^[A-Za-z_]([\w ./*+()-]*[\w)])?$/;
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
const MOST_ON_A_LINE = 8;

type Nodes = Map<Value | undefined, Node>;

/** Null if the text is not YAML with keys at the top. */
export const readFlow = (text: string): Flow | null => open(text)?.flow ?? null;

/** The text of the changed flow. Comments and the spelling of all that is unchanged stay. */
export function editFlow(text: string, change: (flow: Flow) => Flow): string {
  const opened = open(text);
  if (!opened) return text;
  const { document, flow, nodes } = opened;
  document.contents = write(arranged(change(flow)), document.contents, nodes, 0);
  return printed(document);
}

/** Any document with a new value. Comments and the spelling of all that is unchanged stay. */
export function editYaml(text: string, value: Mapping): string {
  const document = parse(text) ?? new Document(undefined, READING);
  document.contents = write(value, document.contents, new Map(), 0);
  return printed(document);
}

/** A new document, such as a flow or a job. */
export function writeYaml(value: Mapping): string {
  const document = new Document(undefined, READING);
  document.contents = write(value, null, new Map(), 0);
  return printed(document);
}

/** Undefined if the text is not YAML. */
export function readYaml(text: string): Value | undefined {
  const document = parse(text);
  return document ? read(document.contents, new Map()) : undefined;
}

function printed(document: Document): string {
  return document
    .toString(WRITING)
    .replace(UNPRINTABLE, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function parse(text: string): Document | null {
  const document: Document = parseDocument(text, READING);
  if (document.errors.length > 0) return null;
  try {
    // Throws for aliases that lead nowhere, multiply, or hold themselves.
    JSON.stringify(document.toJS());
  } catch {
    return null;
  }
  // Steps move, and an alias must not come to stand above its anchor.
  visit(document, (_key, node) => (isAlias(node) ? (node.resolve(document)?.clone() as Node) : undefined));
  return document;
}

function open(text: string) {
  const document = parse(text);
  const nodes: Nodes = new Map();
  const value = document && read(document.contents, nodes);
  if (!document || !isMapping(value)) return null;
  const mappings = (list: Value | undefined) => listOf(list).map((item) => (isMapping(item) ? item : {}));
  const isLone = !isMapping(value.sources);
  const given = isMapping(value.sources) ? value.sources : { source: value.source };
  const sources = Object.fromEntries(
    Object.entries(given).map(([name, each]) => [name, isMapping(each) ? each : {}]),
  );
  const keys = isLone ? renamed(value, "source", "sources") : value;
  const flow: Flow = { ...keys, sources, steps: mappings(value.steps), targets: mappings(value.targets) };
  return { document, flow, nodes };
}

const renamed = (keys: Mapping, from: string, to: string): Mapping =>
  Object.fromEntries(Object.entries(keys).map(([key, value]) => [key === from ? to : key, value]));

/** A flow's keys as its text has them. */
export function arranged({ steps, targets, ...rest }: Flow): Mapping {
  const { source } = rest.sources;
  const isLone = Object.keys(rest.sources).join() === "source";
  return {
    ...(isLone ? { ...renamed(rest, "sources", "source"), source } : rest),
    steps: steps.length ? steps : undefined,
    targets: targets.length ? targets : undefined,
  };
}

function read(node: unknown, nodes: Nodes): Value {
  if (isScalar(node)) {
    if (node.type === Scalar.PLAIN && !node.value) node.value = "null";
    return node.type === Scalar.PLAIN && !node.tag ? unquoted(String(node.value)) : String(node.value);
  }
  if (!isSeq(node) && !isMap(node)) return null;
  const value = isSeq(node)
    ? node.items.map((item) => read(item, nodes))
    : Object.fromEntries(node.items.map((pair) => [String(pair.key), read(pair.value, nodes)]));
  nodes.set(value, node);
  return value;
}

function write(value: Value, old: unknown, nodes: Nodes, depth: number): Node {
  const node = nodes.get(value) ?? made(value, old, nodes, depth);
  if (isNode(old) && !nodes.has(value)) {
    Object.assign(node, {
      comment: old.comment,
      commentBefore: old.commentBefore,
      spaceBefore: old.spaceBefore,
    });
  }
  return node;
}

function made(value: Value, old: unknown, nodes: Nodes, depth: number): Node {
  if (Array.isArray(value)) {
    const kept = new Set<unknown>(value.map((item) => nodes.get(item)));
    const olds = isSeq(old) ? old.items.map((item) => (kept.has(item) ? null : item)) : [];
    const list = Object.assign(new YAMLSeq(), { flow: depth > 1 && fitsALine(value) });
    list.items = value.map((item, index) => write(item, olds[index], nodes, depth + 1));
    return list;
  }
  if (isMapping(value)) {
    const pairs = new Map(isMap(old) ? old.items.map((pair) => [String(pair.key), pair]) : []);
    // Named things, such as sources, get a line each.
    const isListing = depth === 1 && Object.values(value).length > 1 && Object.values(value).every(isMapping);
    const map = Object.assign(new YAMLMap(), {
      flow: depth > 0 && fitsALine(value) && (isMap(old) ? old.flow : !isListing),
    });
    map.items = Object.entries(value).flatMap(([key, inner]) => {
      const pair = pairs.get(key);
      return inner === undefined
        ? []
        : [new Pair(pair?.key ?? scalar(key), write(inner, pair?.value, nodes, depth + 1))];
    });
    return map;
  }
  const before = isScalar(old) ? read(old, nodes) : undefined;
  return isScalar(old) && typeof before === typeof value && textOf(before) === textOf(value)
    ? old
    : scalar(value);
}

function scalar(value: string | number | boolean | null | Digits): Scalar {
  const node = new Scalar(String(value));
  if (typeof value !== "string" || (SAFE_UNQUOTED.test(value) && unquoted(value) === value)) {
    node.type = Scalar.PLAIN;
  } else {
    node.type = /^[!-~][\n -~]*\n[\n -~]*$/.test(value) ? Scalar.BLOCK_LITERAL : Scalar.QUOTE_DOUBLE;
  }
  return node;
}

function fitsALine(value: Value | undefined): boolean {
  if (Array.isArray(value)) return value.every(fitsALine);
  if (!isMapping(value)) return typeof value !== "string" || !value.includes("\n");
  const values = Object.values(value).filter((inner) => inner !== undefined);
  return values.length <= MOST_ON_A_LINE && values.every(fitsALine);
}
