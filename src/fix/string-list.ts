import type { Node } from "../hcl/node.js";
import { attributeOf, childrenOf, expressionOf, stringOf, unwrap } from "../hcl/syntax.js";
import { unique } from "../model/collections.js";
import { hclString } from "../text/escape.js";
import { hclList } from "../text/hcl.js";
import { appendToBlock, appendToList, listAttribute } from "./append.js";
import type { Editing } from "./text-edit.js";

export interface StringList {
  name: string;
  wanted: readonly string[];
  /** What the provider assumes while the attribute is unset. Any list replaces it, so a new one restates it. */
  defaults: readonly string[];
}

/** Adds strings to a list attribute such as `computed_fields` or `ignore_labels`. */
export function extendStringList(text: string, block: Node, { name, wanted, defaults }: StringList): Editing {
  const fresh = unique([...defaults, ...wanted]);
  const expression = expressionOf(attributeOf(block, name));
  if (!expression) return appendToBlock(text, block, listAttribute(name, fresh.map(hclString)));
  const list = unwrap(expression);
  if (list.type === "null_lit") return [{ start: list.startIndex, end: list.endIndex, text: hclList(fresh) }];
  if (list.type !== "tuple") return { refused: `Its ${name} is not a plain list.` };
  const present = new Set(childrenOf(list, "expression").map(stringOf));
  return appendToList(
    text,
    list,
    unique(wanted)
      .filter((entry) => !present.has(entry))
      .map(hclString),
  );
}
