import { evaluate, type Scope, scopeOfTurn, truthOf, turnsOf } from "./evaluate.js";
import type { Node, Place, Text } from "./node.js";
import type { HclParser } from "./parser.js";
import { expressionOf, partsOf, unescaped } from "./syntax.js";
import { fromDraft, hasKnownKeys, holeAt, OPEN, textOf, type Unknown, unknownFrom, type Value } from "./value.js";

const END_OF_FILE = "END_OF_TEMPLATE_FILE";

/** Renders a quoted string or a heredoc. An unknown value leaves a hole, and an unknown directive an unknown text. */
export function renderTemplate(node: Node, scope: Scope): Value {
  const parts = partsOf(node).filter(({ type }) => type === "template_interpolation" || type === "template_directive");
  const isQuoted = node.type === "quoted_template";
  const { text } = node.source;
  const start = isQuoted ? node.startIndex + 1 : text.indexOf("\n", node.startIndex) + 1;
  const end = isQuoted ? node.endIndex - 1 : text.lastIndexOf("\n", node.endIndex - 1) + 1;
  // "${x}" alone is x, whatever its type.
  const [only] = parts;
  if (only?.type === "template_interpolation" && only.startIndex === start && only.endIndex === end) {
    return evaluate(expressionOf(only), scope);
  }
  const indents = node.text.startsWith("<<-") ? text.slice(start, end).match(/^[ \t]*(?=\S)/gm) : null;
  const indent = indents?.reduce((least, { length }) => Math.min(least, length), Infinity) ?? 0;
  const holes: Unknown[] = [];

  const literal = (from: number, to: number): string => {
    const flush = text.slice(from - 1, to).replace(new RegExp(`\\n[ \\t]{0,${indent}}`, "g"), "\n");
    let piece = flush.slice(1);
    if (text.startsWith("~}", from - 2)) piece = piece.replace(/^[ \t]*(?:\r?\n)?/, "");
    if (/^[$%]\{~/.test(text.slice(to, to + 3))) piece = piece.replace(/(?:[ \t]+|\r?\n)$/, "");
    return isQuoted ? unescaped(piece) : piece.replace(/([$%])\1\{/g, "$1{");
  };

  // Null where a directive cannot be decided.
  const render = (nodes: readonly Node[], from: number, to: number, inner: Scope): string | null => {
    let result = "";
    let done = from;
    for (const part of nodes.filter(({ type }) => type !== "template_literal")) {
      const piece = part.type === "template_directive" ? direct(partsOf(part)[0] ?? part, inner) : fill(part, inner);
      if (piece === null) return null;
      result += literal(done, part.startIndex) + piece;
      done = part.endIndex;
    }
    return result + literal(done, to);
  };

  const fill = (interpolation: Node, inner: Scope): string => {
    const value = evaluate(expressionOf(interpolation), inner);
    return textOf(value) ?? holeAt(holes.push(unknownFrom(value)) - 1);
  };

  const direct = (directive: Node, inner: Scope): string | null => {
    const body = partsOf(directive);
    const between = (first: number, last: number, each: Scope): string | null =>
      render(body.slice(first + 1, last), body[first]?.endIndex ?? 0, body[last]?.startIndex ?? 0, each);
    const [intro = directive] = body;
    const subject = evaluate(expressionOf(intro), inner);
    if (directive.type === "template_for") {
      const turns = subject.kind === "map" && !hasKnownKeys(subject) ? null : turnsOf(subject);
      const pieces = turns?.map((turn) => between(0, body.length - 1, scopeOfTurn(intro, turn, inner)));
      return !pieces || pieces.includes(null) ? null : pieces.join("");
    }
    const truth = truthOf(subject);
    const otherwise = body.findIndex(({ type }) => type === "template_else_intro");
    if (truth) return between(0, otherwise < 0 ? body.length - 1 : otherwise, inner);
    return truth === undefined ? null : otherwise < 0 ? "" : between(otherwise, body.length - 1, inner);
  };

  const rendered = render(parts, start, end, scope);
  const origin = isQuoted ? undefined : node.source.placeAt(start);
  return rendered === null ? OPEN : fromDraft({ text: rendered, holes, origin });
}

/** A file for `templatefile`, read as the heredoc that would hold it. */
export function parseTemplateFile(file: string, content: string, parser: HclParser): Node | undefined {
  const text = `template = <<${END_OF_FILE}\n${content}${content.endsWith("\n") ? "" : "\n"}${END_OF_FILE}\n`;
  const source: Text = { text, placeAt: (): Place => ({ file, line: 1 }) };
  return expressionOf(parser.item(source, { start: 0, end: text.length }) ?? undefined);
}
