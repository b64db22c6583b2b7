import type { Path, Step } from "../model/index.js";
import type { Node } from "./node.js";
import { attributeOf, blocksOf, callOf, childrenOf, entriesOf, expressionOf, unwrap } from "./syntax.js";

/** Where a map is written in a resource's block. */
export interface WrittenMap {
  /** The attribute or object entry that sets it. */
  holder: Node;
  expression: Node;
  /** Nothing else in the block, such as a later argument of `merge`, can replace it. */
  decisive: boolean;
  /** It is the body of a `for`, so it makes several maps. */
  repeated: boolean;
}

const CONVERSIONS = new Set(["tomap", "tolist", "sensitive", "nonsensitive"]);

export function findWrittenMap(block: Node, path: Path): WrittenMap | null {
  const [name, index] = path;
  if (typeof name !== "string") return null;
  const holder = attributeOf(block, name);
  const expression = expressionOf(holder);
  if (holder && expression) {
    const site = { holder, expression, decisive: true, repeated: false };
    return path.slice(1).reduce<WrittenMap | null>((outer, step) => outer && stepInto(outer, step), site);
  }
  const generated = blocksOf(block, `dynamic.${name}`).flatMap((dynamic) => blocksOf(dynamic, "content"));
  const nested = blocksOf(block, name)[typeof index === "number" ? index : 0] ?? generated[0];
  const rest = path.slice(typeof index === "number" ? 2 : 1);
  return nested ? findWrittenMap(nested, rest) : null;
}

/** The key's entry if it is written there, else the map's, else the block. */
export function nodeOfKey(block: Node, path: Path, key: string): Node {
  const map = findWrittenMap(block, path);
  return (map && (stepInto(map, key) ?? map).holder) ?? block;
}

function stepInto(site: WrittenMap, step: Step): WrittenMap | null {
  const node = unwrap(site.expression);
  const inner = (expression: Node | undefined, changes: Partial<WrittenMap> = {}): WrittenMap | null =>
    expression ? { ...site, expression, ...changes } : null;
  if (node.type === "object") {
    const entry = entriesOf(node).findLast(({ key }) => key === step);
    return inner(entry?.value, entry && { holder: entry.node });
  }
  if (node.type === "tuple" && typeof step === "number") return inner(childrenOf(node, "expression")[step]);
  if (node.type === "for_tuple_expr" && typeof step === "number") {
    return inner(childrenOf(node, "expression")[0], { repeated: true });
  }
  const call = callOf(node);
  if (!call || (call.name !== "merge" && !CONVERSIONS.has(call.name))) return null;
  for (const [fromLast, expression] of call.parameters.toReversed().entries()) {
    const found = stepInto({ ...site, expression, decisive: site.decisive && fromLast === 0 }, step);
    if (found) return found;
  }
  return null;
}
