import { cached } from "../model/collections.js";

/**
 * Gives those of the needles that occur in a text, at a cost that follows the text and not the number of needles.
 * Every needle must be at least `shortest` long.
 */
export function substringFinder(needles: Iterable<string>, shortest: number): (text: string) => Set<string> {
  const all = new Set(needles);
  const lengthsByStart = new Map<string, Set<number>>();
  for (const needle of all) cached(lengthsByStart, needle.slice(0, shortest), () => new Set()).add(needle.length);
  return (text) => {
    const found = new Set<string>();
    for (let start = 0; all.size > 0 && start + shortest <= text.length; start++) {
      for (const length of lengthsByStart.get(text.slice(start, start + shortest)) ?? []) {
        const piece = text.slice(start, start + length);
        if (all.has(piece)) found.add(piece);
      }
    }
    return found;
  };
}
