import type { Node } from "../hcl/node.js";
import { childrenOf } from "../hcl/syntax.js";
import { groupBy, unique } from "../model/collections.js";
import { printable } from "../text/escape.js";
import { listOf, shorten } from "../text/words.js";
import { indentAt, insertAt, lineEndingAt, lineStart, startsItsLine, type TextEdit } from "./text-edit.js";

const INDENT = "  ";

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => INDENT + line);
}

/** An item for a list, and who writes the key that it stands for. */
export interface ListEntry {
  text: string;
  writer?: string;
}

const LONGEST_WRITERS = 90;

function commentOn(entries: readonly ListEntry[]): string[] {
  const writers = unique(entries.flatMap(({ writer }) => writer ?? []));
  return writers.length > 0 ? [`# Written by: ${printable(shorten(listOf(writers), LONGEST_WRITERS))}`] : [];
}

/** One line for each item, under a comment for each writer. */
function itemLines(entries: readonly ListEntry[]): string[] {
  const byWriter = groupBy(entries, ({ writer }) => writer);
  return [...byWriter.values()].flatMap((alike) => [...commentOn(alike), ...alike.map(({ text }) => `${text},`)]);
}

/** An attribute whose value is a list, on one line if it has one item. */
export function listAttribute(name: string, entries: readonly ListEntry[]): string[] {
  if (entries.length === 1) return [...commentOn(entries), `${name} = [${entries[0]?.text}]`];
  return [`${name} = [`, ...indented(itemLines(entries)), "]"];
}

/** A comment on a line of its own, above the line that a node starts on. */
export function commentAbove(text: string, node: Node, entries: readonly ListEntry[]): TextEdit[] {
  const start = lineStart(text, node.startIndex);
  // That line may start inside a comment or a heredoc.
  if (!/^[ \t]*(?:\w+[ \t]*\{[ \t]*)?\w+[ \t]*=[ \t(]*$/.test(text.slice(start, node.startIndex))) return [];
  return commentOn(entries).map((line) =>
    insertAt(start, indentAt(text, node.startIndex) + line + lineEndingAt(text, start)),
  );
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
export function appendToList(text: string, tuple: Node, entries: readonly ListEntry[]): TextEdit[] {
  if (entries.length === 0) return [];
  const items = entries.map((entry) => entry.text);
  const last = childrenOf(tuple, "expression").at(-1);
  const comma = last && childrenOf(tuple, ",").find(({ startIndex }) => startIndex >= last.endIndex);
  const close = tuple.endIndex - 1;
  if (!startsItsLine(text, close)) {
    const added = last
      ? insertAt(last.endIndex, `, ${items.join(", ")}`)
      : insertAt(tuple.startIndex + 1, items.join(", "));
    return [...commentAbove(text, tuple, entries), added];
  }
  const onOwnLine = last && startsItsLine(text, last.startIndex);
  const indent = onOwnLine ? indentAt(text, last.startIndex) : indentAt(text, close) + INDENT;
  const newline = lineEndingAt(text, tuple.startIndex);
  const lines = insertAt(
    lineStart(text, close),
    itemLines(entries)
      .map((line) => indent + line + newline)
      .join(""),
  );
  return last && !comma ? [insertAt(last.endIndex, ","), lines] : [lines];
}
