import picomatch from "picomatch/posix.js";
import { groupBy, memoize } from "../model/collections.js";
import { substringFinder } from "./substrings.js";

export type Matcher = (text: string) => boolean;

// picomatch matches file paths, but here slashes, dots and brackets are ordinary characters.
// Both sides move them to the private use area, and gain a prefix so that empty text can match.
function disguise(text: string): string {
  return `_${text.replace(/[^\w*?{},\u0080-\uffff]/g, (sign) => String.fromCharCode(0xe000 + sign.charCodeAt(0)))}`;
}

/** `*` is any text, `?` one character and `{a,b}` a choice. Everything else stands for itself. */
export function glob(pattern: string): Matcher {
  if (!/[*?{]/.test(pattern)) return (text) => text === pattern;
  let matches: Matcher | undefined;
  return (text) => {
    matches ??= picomatch(disguise(pattern.replace(/\*+/g, "*")));
    return matches(disguise(text));
  };
}

/**
 * Narrows many items with globs to those that may match a text, in their order. Each item is filed under the rarest
 * literal part of its globs, which a matching text must hold.
 */
export function globIndex<T>(items: readonly T[], globsOf: (item: T) => readonly string[]): (text: string) => T[] {
  const literals = items.map((item) => globsOf(item).flatMap((pattern) => pattern.split(/\{.*\}|[*?{]/s)));
  const sharers = groupBy(literals.flat(), (literal) => literal);
  const rarity = (literal: string): number => (literal ? (sharers.get(literal)?.length ?? 0) : Infinity);
  const filed = groupBy(items.keys(), (index) =>
    (literals[index] ?? []).reduce((best, literal) => (rarity(literal) < rarity(best) ? literal : best), ""),
  );
  const literalsIn = substringFinder([...filed.keys()].filter(Boolean), 1);
  return (text) =>
    ["", ...literalsIn(text)]
      .flatMap((literal) => filed.get(literal) ?? [])
      .sort((a, b) => a - b)
      .map((index) => items[index] as T);
}

/** The items whose glob matches a text, in their order. */
export function globSet<T>(items: readonly T[], globOf: (item: T) => string): (text: string) => T[] {
  const candidatesFor = globIndex(items, (item) => [globOf(item)]);
  const matcherOf = memoize(glob);
  return (text) => candidatesFor(text).filter((item) => matcherOf(globOf(item))(text));
}
