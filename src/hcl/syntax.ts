import { cached, groupBy } from "../model/collections.js";
import type { Step } from "../model/index.js";
import { hclString } from "../text/escape.js";
import type { Node } from "./node.js";

export interface ObjectEntry {
  node: Node;
  /** Undefined where the key is computed. */
  key: string | undefined;
  value: Node;
}

/** Nodes that only wrap one other. */
const WRAPPERS = new Set(["expression", "literal_value", "collection_value", "template_expr", "for_expr"]);
const LONG_LIST = 16;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

// A long list is asked about once for each element.
const childrenByType = new WeakMap<Node, Map<string, Node[]>>();

export function childrenOf(node: Node | undefined, type: string): Node[] {
  if (!node) return [];
  if (node.children.length < LONG_LIST) return node.children.filter((child) => child.type === type);
  return cached(childrenByType, node, () => groupBy(node.children, (child) => child.type)).get(type) ?? [];
}

export function partsOf(node: Node): Node[] {
  return node.children.filter((child) => child.isNamed && child.type !== "comment");
}

/** The blocks or attributes directly in a block. */
function itemsOf(owner: Node, type: "block" | "attribute"): Node[] {
  return childrenOf(childrenOf(owner, "body")[0], type);
}

/** A block's type and labels, joined with dots: `resource.kubernetes_labels.web`. */
export function headerOf(block: Node): string {
  const words = block.children.filter(({ type }) => type === "identifier" || type === "string_lit");
  return words.map((word) => stringOf(word) ?? word.text).join(".");
}

export function blocksOf(owner: Node, header: string): Node[] {
  return itemsOf(owner, "block").filter((block) => headerOf(block) === header);
}

export function attributeOf(block: Node, name: string): Node | undefined {
  return itemsOf(block, "attribute").find((attribute) => attribute.children[0]?.text === name);
}

export function expressionOf(attribute: Node | undefined): Node | undefined {
  return childrenOf(attribute, "expression")[0];
}

/** What an expression is, without its parentheses: an object, a tuple, a call, and so on. */
export function unwrap(expression: Node): Node {
  let node = expression;
  for (;;) {
    const [only, another] = WRAPPERS.has(node.type) ? partsOf(node) : [];
    if (!only || another) return node;
    node = only;
  }
}

/** The text of a string without interpolation. */
export function stringOf(expression: Node | undefined): string | undefined {
  const node = expression && unwrap(expression);
  return node?.type === "string_lit" ? unescaped(node.text.slice(1, -1)) : undefined;
}

export function unescaped(literal: string): string {
  return literal.replace(/\\(U[\da-fA-F]{8}|u[\da-fA-F]{4}|.)|([$%])\2\{/g, (_, code?: string, sign?: string) => {
    if (code === undefined) return `${sign}{`;
    if (code.length === 1) return ESCAPES[code] ?? code;
    return String.fromCodePoint(Math.min(Number.parseInt(code.slice(1), 16), 0x10ffff));
  });
}

const knownEntries = new WeakMap<Node, ObjectEntry[]>();

export function entriesOf(object: Node): ObjectEntry[] {
  return cached(knownEntries, object, () =>
    childrenOf(object, "object_elem").flatMap((node) => {
      const [key, value] = childrenOf(node, "expression");
      if (!key || !value) return [];
      // A bare name is the key itself; in parentheses it is a variable.
      return { node, value, key: /^[\p{L}_][\p{L}\p{N}_-]*$/u.test(key.text) ? key.text : stringOf(key) };
    }),
  );
}

export function callOf(node: Node): { name: string; parameters: Node[] } | null {
  if (node.type !== "function_call") return null;
  const parameters = childrenOf(childrenOf(node, "function_arguments")[0], "expression");
  return { name: node.children[0]?.text ?? "", parameters };
}

/** The steps of a reference such as `metadata[0].labels["team"]`, or null if it is anything else. */
export function traversalOf(expression: Node): Step[] | null {
  const steps = partsOf(expression).map((part): Step | undefined => {
    if (part.type === "variable_expr") return part.text;
    if (part.type === "get_attr") return partsOf(part)[0]?.text;
    const index = part.type === "index" ? partsOf(part)[0] : undefined;
    const digits = index?.text.match(/^[.[]\s*(\d+)\s*\]?$/)?.[1];
    return digits ? Number(digits) : stringOf(expressionOf(index));
  });
  return steps.every((step) => step !== undefined) ? steps : null;
}

/** A reference in one spelling for each meaning: without spaces, with `[0]` for `.0`, and with plain escapes. */
export function referenceOf(expression: Node): string | undefined {
  const parts = partsOf(expression);
  const steps = traversalOf(expression)?.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    return index === 0 ? step : parts[index]?.type === "get_attr" ? `.${step}` : `[${hclString(step)}]`;
  });
  return steps?.join("");
}
