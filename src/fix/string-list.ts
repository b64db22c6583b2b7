import type { Node } from "../hcl/node.js";
import { attributeOf, blocksOf, childrenOf, expressionOf, stringOf, unwrap } from "../hcl/syntax.js";
import { hclString } from "../text/escape.js";
import { appendToBlock, appendToList, commentAbove, indented, type ListEntry, listAttribute } from "./append.js";
import type { Editing } from "./text-edit.js";

export interface StringList {
  name: string;
  wanted: readonly ListEntry[];
  /** What the provider assumes while the attribute is unset. Any list replaces it, so a new one restates it. */
  defaults: readonly string[];
}

/** Adds strings to a list attribute such as `computed_fields`, or to one in a nested block, named `block.attribute`. */
export function extendStringList(text: string, block: Node, { name, wanted, defaults }: StringList): Editing {
  const quoted = (entries: readonly ListEntry[]): ListEntry[] =>
    entries.map((entry) => ({ ...entry, text: hclString(entry.text) }));
  const fresh = quoted([
    ...defaults.map((each) => ({ text: each })),
    ...wanted.filter((entry) => !defaults.includes(entry.text)),
  ]);
  const [inner, attribute] = name.split(/\.(.*)/);
  if (inner && attribute) {
    const [nested] = blocksOf(block, inner);
    if (nested) return extendStringList(text, nested, { name: attribute, wanted, defaults });
    if (blocksOf(block, `dynamic.${inner}`).length > 0) return { refused: `Its ${inner} is a dynamic block.` };
    return appendToBlock(text, block, [`${inner} {`, ...indented(listAttribute(attribute, fresh)), "}"]);
  }
  const expression = expressionOf(attributeOf(block, name));
  if (!expression) return appendToBlock(text, block, listAttribute(name, fresh));
  const list = unwrap(expression);
  if (list.type === "null_lit") {
    const replacement = {
      start: list.startIndex,
      end: list.endIndex,
      text: `[${fresh.map((entry) => entry.text).join(", ")}]`,
    };
    return [...commentAbove(text, list, wanted), replacement];
  }
  if (list.type !== "tuple") return { refused: `Its ${name} is not a plain list.` };
  const present = new Set(childrenOf(list, "expression").map(stringOf));
  return appendToList(text, list, quoted(wanted.filter((entry) => !present.has(entry.text))));
}
