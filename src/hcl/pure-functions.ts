import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { compareText, unique } from "../model/collections.js";
import { fromPlain, OPEN, toPlain, unknownFrom, unknownIn, type Value } from "./value.js";

export type HclFunction = (parameters: readonly Value[]) => Value;

const MOST_RANGE = 1024;

/** Each needs all of its arguments known. One that gives undefined or throws has an unknown result. */
function onKnownValues(table: Record<string, (...parameters: never[]) => unknown>): Map<string, HclFunction> {
  const lift =
    (compute: (...parameters: never[]) => unknown): HclFunction =>
    (parameters) => {
      const unknowns = parameters.flatMap((parameter) => unknownIn(parameter) ?? []);
      if (unknowns.length > 0) return unknownFrom(...unknowns);
      try {
        return fromPlain(compute(...(parameters.map(toPlain) as never[])));
      } catch {
        return OPEN;
      }
    };
  return new Map(Object.entries(table).map(([name, compute]) => [name, lift(compute)]));
}

// A variable's type may have turned a number or a bool into text, which is not followed here.
function equals(a: unknown, b: unknown): boolean | undefined {
  if (typeof a === "object" && typeof b === "object" && a && b) return undefined;
  return typeof a !== typeof b && String(a) === String(b) ? undefined : a === b;
}

export const OPERATORS = onKnownValues({
  "==": equals,
  "!=": (a: unknown, b: unknown) => (equals(a, b) === undefined ? undefined : !equals(a, b)),
  "!": (a: unknown) => String(a) !== "true",
  "<": (a: number, b: number) => +a < +b,
  "<=": (a: number, b: number) => +a <= +b,
  ">": (a: number, b: number) => +a > +b,
  ">=": (a: number, b: number) => +a >= +b,
  "+": (a: number, b: number) => +a + +b,
  "-": (a: number, b?: number) => (b === undefined ? -a : a - b),
  "*": (a: number, b: number) => a * b,
  "%": (a: number, b: number) => a % b,
});

export const PURE_FUNCTIONS = onKnownValues({
  lower: (text: string) => text.toLowerCase(),
  upper: (text: string) => text.toUpperCase(),
  title: (text: string) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()),
  trimprefix: (text: string, prefix: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  trimsuffix: (text: string, suffix: string) =>
    suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text,
  startswith: (text: string, prefix: string) => text.startsWith(prefix),
  endswith: (text: string, suffix: string) => text.endsWith(suffix),
  strcontains: (text: string, part: string) => text.includes(part),
  // Between slashes it is one of Go's regular expressions.
  replace: (text: string, old: string, fresh: string) =>
    /^\/.+\/$/.test(old) ? undefined : text.split(old).join(fresh),
  join: (separator: string, ...lists: string[][]) => lists.flat().join(separator),
  format: (pattern: string, ...parts: unknown[]) =>
    /%[^sdv]/.test(pattern) || parts.some((part) => typeof part === "object")
      ? undefined
      : pattern.replace(/%[sdv]/g, () => String(parts.shift())),
  tostring: (value: unknown) => (value === null ? null : String(value)),
  tonumber: (value: unknown) => (value === null ? null : Number(value)),
  basename: (path: string) => basename(path),
  dirname: (path: string) => dirname(path),
  contains: (items: unknown[], wanted: unknown) => items.some((item) => isDeepStrictEqual(item, wanted)),
  compact: (items: unknown[]) => items.filter((item) => item !== null && item !== ""),
  distinct: (items: unknown[]) => (items.some((item) => typeof item === "object") ? undefined : unique(items)),
  sort: (items: string[]) => items.map(String).sort(compareText),
  range: (length: number, ...others: number[]) =>
    others.length > 0 || length > MOST_RANGE ? undefined : [...Array(length).keys()],
});
