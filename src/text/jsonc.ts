import type { Node, ParseError } from "jsonc-parser";
import { lazy } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import { tooDeep } from "../model/limits.js";
import { lineFinder } from "./words.js";

export const loadJsonc = lazy((): typeof import("jsonc-parser") => require("jsonc-parser"));

/** JSON as people type it, with comments and trailing commas. Empty text is undefined. */
export function parseJsonc(text: string): unknown {
  const { getNodeValue, parseTree, printParseErrorCode } = loadJsonc();
  const refuse = (offset: number, cause: string): TfchurnError =>
    new TfchurnError("invalid-json", `It is not valid JSON at line ${lineFinder(text)(offset)} (${cause}).`);
  try {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
      throw refuse(errors[0].offset, cause.toLowerCase());
    }
    const repeated = tree && repeatedName(tree);
    if (repeated) throw refuse(repeated.offset, `${repeated.value} is given twice`);
    return tree && getNodeValue(tree);
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
}

function repeatedName(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const name = child.type === "property" ? child.children?.[0] : undefined;
    if (name && seen.has(name.value)) return name;
    seen.add(name?.value);
    const inner = repeatedName(child);
    if (inner) return inner;
  }
  return undefined;
}
