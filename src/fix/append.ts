import type { Node } from "../hcl/node.js";
import { childrenOf } from "../hcl/syntax.js";
import { indentAt, insertAt, lineEndingAt, lineStart, startsItsLine, type TextEdit } from "./text-edit.js";

const INDENT = "  ";

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => INDENT + line);
}

/** An attribute whose value is a list, on one line if it has one item. */
export function listAttribute(name: string, items: readonly string[]): string[] {
  if (items.length === 1) return [`${name} = [${items[0]}]`];
  return [`${name} = [`, ...indented(items.map((item) => `${item},`)), "]"];
}

/** Adds lines at the end of a block. A blank line before them keeps `terraform fmt` from realigning the rest. */
export function appendToBlock(text: string, block: Node, lines: readonly string[]): TextEdit[] {
  const open = childrenOf(block, "block_start")[0]?.endIndex ?? block.endIndex;
  const close = block.endIndex - 1;
  const [body] = childrenOf(block, "body");
  const newline = lineEndingAt(text, block.startIndex);
  const outer = indentAt(text, block.startIndex);
  const inner = body && startsItsLine(text, body.startIndex) ? indentAt(text, body.startIndex) : outer + INDENT;
  const render = (each: readonly string[]): string => each.map((line) => (line && inner + line) + newline).join("");
  if (startsItsLine(text, close)) {
    const start = lineStart(text, close);
    const afterBlankLine = startsItsLine(text, start - 1);
    return [insertAt(start, render(body && !afterBlankLine ? ["", ...lines] : lines))];
  }
  // A block on one line may hold only one attribute, so it is opened up.
  const content = text.slice(open, close).trim();
  return [{ start: open, end: close, text: newline + render(content ? [content, "", ...lines] : lines) + outer }];
}

/** Adds items to a list, in the layout that it has. */
export function appendToList(text: string, tuple: Node, items: readonly string[]): TextEdit[] {
  if (items.length === 0) return [];
  const last = childrenOf(tuple, "expression").at(-1);
  const comma = last && childrenOf(tuple, ",").find(({ startIndex }) => startIndex >= last.endIndex);
  const close = tuple.endIndex - 1;
  if (!startsItsLine(text, close)) {
    if (!last) return [insertAt(tuple.startIndex + 1, items.join(", "))];
    return [insertAt(last.endIndex, items.map((item) => `, ${item}`).join(""))];
  }
  const onOwnLine = last && startsItsLine(text, last.startIndex);
  const indent = onOwnLine ? indentAt(text, last.startIndex) : indentAt(text, close) + INDENT;
  const newline = lineEndingAt(text, tuple.startIndex);
  const lines = insertAt(lineStart(text, close), items.map((item) => `${indent}${item},${newline}`).join(""));
  return last && !comma ? [insertAt(last.endIndex, ","), lines] : [lines];
}
