import type { Report } from "../model/index.js";
/** A part of a report in full, and in one line. */
export interface Passage {
  long: string[];
  short: string;
}

/** How many of a list a report shows without `--verbose`. */
export const MOST = { keys: 4, places: 3, reasons: 5, snippetLines: 8, warnings: 5 };

const MOST_LINES = { failed: 200, passed: 25 };

/**
 * The passages within a report's length, the first in full and the rest in a line each, as far as they fit.
 * `taken` is the number of lines that the rest of the report needs.
 */
export function fitted(passages: readonly Passage[], { passed }: Report, taken: number, verbose: boolean): string[] {
  let room = verbose ? Infinity : MOST_LINES[passed ? "passed" : "failed"] - taken - 1;
  if (passages.length > room) {
    const shown = passages.slice(0, Math.max(room - 1, 0)).map(({ short }) => short);
    return [...shown, `… and ${passages.length - shown.length} more (--verbose lists them)`, ""];
  }
  room -= passages.length;
  const firstShort = passages.findIndex(({ long }) => {
    room -= long.length;
    return room < 0;
  });
  const shorts = firstShort < 0 ? [] : passages.slice(firstShort).map(({ short }) => short);
  return [
    ...passages.slice(0, passages.length - shorts.length).flatMap(({ long }) => [...long, ""]),
    ...shorts,
    ...(shorts.length > 0 ? [""] : []),
  ];
}

export function bounded(
  lines: readonly string[],
  most: number,
  rest = (amount: number): string => `… and ${amount} more`,
): string[] {
  return lines.length > most + 1 ? [...lines.slice(0, most), rest(lines.length - most)] : [...lines];
}
