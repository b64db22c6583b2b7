import type { Node } from "../hcl/node.js";
import { childrenOf, entriesOf, type ObjectEntry, unwrap } from "../hcl/syntax.js";
import { findWrittenMap } from "../hcl/written-map.js";
import type { Path } from "../model/index.js";
import { type Editing, insertAt, type TextEdit } from "./text-edit.js";

export interface NullKeys {
  /** The map's attribute path, from `manifest`. */
  path: Path;
  keys: ReadonlySet<string | undefined>;
  /** Some instance sets the whole map to null, which a `for` cannot go over. */
  mapMayBeNull: boolean;
}

/** Drops literal nulls from a map, or wraps its expression in a null filter. */
export function dropNulls(text: string, block: Node, { path, keys, mapMayBeNull }: NullKeys): Editing {
  const site = findWrittenMap(block, path);
  if (!site?.decisive) return { refused: "The map is not written out in the resource's block." };
  const map = unwrap(site.expression);
  if (filtersNulls(map)) return [];
  const entries = map.type === "object" && !site.repeated ? entriesOf(map) : null;
  // With a computed or repeated key, dropping an entry could uncover another value.
  if (
    entries?.every(({ key }) => key !== undefined) &&
    new Set(entries.map(({ key }) => key)).size === entries.length
  ) {
    const named = entries.filter(({ key }) => keys.has(key));
    if (named.every(isLiteralNull)) return named.length > 0 ? [withoutEntries(text, map, named)] : [];
  }
  if (mapMayBeNull)
    return { refused: "The same expression gives no map at all elsewhere, which a filter would fail on." };
  const { startIndex, endIndex } = site.expression;
  return [insertAt(startIndex, "{ for k, v in "), insertAt(endIndex, " : k => v if v != null }")];
}

function isLiteralNull({ node, value }: ObjectEntry): boolean {
  return (
    unwrap(value).type === "null_lit" && node.descendantsOfType("comment").length === 0 && !node.text.includes("\n")
  );
}

function filtersNulls(map: Node): boolean {
  const [condition] = map.type === "for_object_expr" ? childrenOf(map, "for_cond") : [];
  const value = childrenOf(map, "expression")[1]?.text;
  return condition?.text.replace(/\s/g, "") === `if${value}!=null`;
}

// From the last entry to the first, so that earlier offsets stay true.
function withoutEntries(text: string, object: Node, entries: readonly ObjectEntry[]): TextEdit {
  let source = text.slice(object.startIndex, object.endIndex);
  const commas = childrenOf(object, ",");
  for (const { node } of entries.toReversed()) {
    const before = source.slice(0, node.startIndex - object.startIndex);
    let after = source.slice(node.endIndex - object.startIndex);
    // The entry's comma may stand behind a comment, or lead the next line.
    const next =
      entriesOf(object).find((entry) => entry.node.startIndex > node.startIndex)?.node.startIndex ?? Infinity;
    const comma = commas.find(({ startIndex }) => startIndex >= node.endIndex && startIndex < next);
    const commaAt = comma ? comma.startIndex - node.endIndex : -1;
    if (after[commaAt] === ",") after = after.slice(0, commaAt) + after.slice(commaAt + 1);
    source = joined(before, after.replace(/^[ \t]+/, ""));
  }
  return { start: object.startIndex, end: object.endIndex, text: source };
}

function joined(before: string, after: string): string {
  const kept = before.replace(/[ \t]+$/, "");
  const lineEnds = /^\r?\n/.test(after);
  if (kept.endsWith("\n")) return lineEnds ? kept + after.replace(/^\r?\n/, "") : before + after;
  if (lineEnds) return kept + after;
  if (after.startsWith("}")) return kept === "{" ? "{}" : `${kept.replace(/,$/, "")} }`;
  return before + after;
}
