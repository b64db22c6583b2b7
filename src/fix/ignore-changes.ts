import type { Node } from "../hcl/node.js";
import {
  attributeOf,
  blocksOf,
  callOf,
  childrenOf,
  expressionOf,
  referenceOf,
  stringOf,
  unwrap,
} from "../hcl/syntax.js";
import { findWrittenMap } from "../hcl/written-map.js";
import { unique } from "../model/collections.js";
import type { Path } from "../model/json.js";
import { hclString } from "../text/escape.js";
import { appendToBlock, appendToList, indented, listAttribute } from "./append.js";
import type { Editing } from "./text-edit.js";

export interface MapKey {
  path: Path;
  spellings: readonly string[];
  key: string;
}

/** Puts single keys into a resource's `ignore_changes`. */
export function ignoreKeys(text: string, block: Node, keys: readonly MapKey[]): Editing {
  const references = (wanted: readonly MapKey[]): string[] =>
    unique(wanted.flatMap(({ spellings, key }) => spellings.map((map) => `${map}[${hclString(key)}]`)));
  if (keys.some(({ path }) => isWrittenAsSet(block, path))) {
    return { refused: "The map is inside a set, whose elements ignore_changes cannot name." };
  }
  const attribute = listAttribute("ignore_changes", references(keys));
  const [lifecycle] = blocksOf(block, "lifecycle");
  if (!lifecycle) return appendToBlock(text, block, ["lifecycle {", ...indented(attribute), "}"]);
  const expression = expressionOf(attributeOf(lifecycle, "ignore_changes"));
  if (!expression) return appendToBlock(text, lifecycle, attribute);
  const list = unwrap(expression);
  if (list.text === "all") return [];
  if (list.type !== "tuple") return { refused: "Its ignore_changes is not a plain list." };
  // Terraform still accepts a whole attribute's name in quotes.
  const entries = childrenOf(list, "expression").map((entry) => stringOf(entry) ?? referenceOf(entry));
  const ignored = new Set(entries);
  const isIgnored = (reference: string): boolean =>
    [...reference.matchAll(/(?=[.[])|$/g)].some(({ index }) => ignored.has(reference.slice(0, index)));
  return appendToList(
    text,
    list,
    references(keys).filter((reference) => !isIgnored(reference)),
  );
}

function isWrittenAsSet(block: Node, path: Path): boolean {
  return path.some((step, depth) => {
    const site = typeof step === "number" ? findWrittenMap(block, path.slice(0, depth)) : null;
    return site !== null && /^(?:toset|set[a-z]+)$/.test(callOf(unwrap(site.expression))?.name ?? "");
  });
}
