import type { SourceFile } from "../hcl/source-file.js";
import { countBelow, lazy } from "../model/collections.js";
import type { Span } from "../plan/scan.js";
import { type Line, linesOf } from "./lines.js";
import { applyEdits, inOrder, type TextEdit } from "./text-edit.js";

type Column = keyof Line["gaps"];

/** Lines whose `=` signs or comments belong under one another, and what it takes to put them there. */
interface Run extends Span {
  corrections: TextEdit[];
}

// Moving an = sign moves its line's comment, so comments come second.
const COLUMNS: readonly Column[] = ["equals", "comment"];
const graphemes = lazy(() => new Intl.Segmenter());

/**
 * Applies edits, then moves the `=` signs and trailing comments of the neighbouring lines to where `terraform fmt`
 * wants them. Lines that were not aligned before are left as they are.
 */
export function editAligned(file: SourceFile, edits: readonly TextEdit[]): SourceFile {
  const { text, placed } = applyEdits(file.text, edits);
  const wasUntidy = touching(COLUMNS.flatMap((column) => misalignedRuns(file, column, edits)));
  const originals = inOrder(edits);
  let places: Span[] = placed.filter((place, index) => !wasUntidy(originals[index] ?? place));
  let result = file.edited(text, spanOf(originals));
  for (const column of COLUMNS) {
    const runs = misalignedRuns(result, column, places).filter(touching(places));
    const corrections = runs.flatMap((run) => run.corrections);
    if (corrections.length === 0) continue;
    const corrected = applyEdits(result.text, corrections);
    const ends = corrections.map(({ end }) => end);
    const moved = (offset: number): number => {
      const last = countBelow(ends, offset + 1) - 1;
      return offset + (corrected.placed[last]?.end ?? 0) - (ends[last] ?? 0);
    };
    places = [...places.map(({ start, end }) => ({ start: moved(start), end: moved(end) })), ...corrected.placed];
    result = result.edited(corrected.text, spanOf(corrections));
  }
  return result;
}

function spanOf(ordered: readonly Span[]): Span {
  return { start: ordered[0]?.start ?? 0, end: ordered.at(-1)?.end ?? 0 };
}

/** Tells whether a span overlaps or meets any of these. */
function touching(spans: readonly Span[]): (span: Span) => boolean {
  const sorted = (offsets: number[]): number[] => offsets.sort((a, b) => a - b);
  const [starts, ends] = [sorted(spans.map(({ start }) => start)), sorted(spans.map(({ end }) => end))];
  return ({ start, end }) => countBelow(starts, end + 1) > countBelow(ends, start);
}

function misalignedRuns(file: SourceFile, column: Column, near: readonly Span[]): Run[] {
  return runsOf(linesOf(file, touching(near)), column).flatMap((lines) => {
    const widths = lines.map(({ start, gaps }) => widthOf(file.text.slice(start, gaps[column]?.start)));
    const widest = widths.reduce((a, b) => Math.max(a, b));
    const corrections = lines.flatMap(({ gaps }, index) => {
      const gap = gaps[column];
      const text = " ".repeat(widest - (widths[index] ?? 0) + 1);
      return gap && file.text.slice(gap.start, gap.end) !== text ? { ...gap, text } : [];
    });
    return corrections.length > 0 ? { start: lines[0]?.start ?? 0, end: lines.at(-1)?.end ?? 0, corrections } : [];
  });
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...graphemes().segment(text)].length;
}

function runsOf(lines: readonly Line[], column: Column): Line[][] {
  const runs: Line[][] = [];
  let previous: Line | undefined;
  for (const line of lines.filter(({ gaps }) => gaps[column])) {
    if (previous?.end === line.start) runs.at(-1)?.push(line);
    else runs.push([line]);
    previous = line;
  }
  return runs;
}
