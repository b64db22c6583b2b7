import type { Report } from "../model/index.js";
import { count, listOf } from "../text/words.js";
import { bounded, fitted, MOST } from "./brevity.js";
import { type Group, groupsOf, type Occurrence, type Status } from "./groups.js";
import { codeBlock, codeSpan, prose } from "./markdown-text.js";
import { acceptedLine, nextStepOf, notesOf, outcomeLine, summaryLine } from "./run-wording.js";
import type { View } from "./view.js";
import * as words from "./wording.js";

/** GitHub's limit for a comment. */
const MOST_CHARACTERS = 65_536;
const ROOM_FOR_ENDING = 200;
const MOST_ERRORS = 20;

const MARKS: Record<Status, string> = { failing: "❌", unsure: "⚠️", passing: "ℹ️", suppressed: "☑️", intentional: "✅" };

export function markdownReport(report: Report, { verbose }: View): string {
  const mark = report.summary.errors > 0 ? "⛔" : report.passed ? MARKS.intentional : MARKS.failing;
  const groups = groupsOf(report);
  const isFolded = ({ status }: Group): boolean => status === "suppressed" && !verbose;
  const errors = report.plans.flatMap(({ source, error }) =>
    error ? `${codeSpan(words.name(source))} was not judged. ${prose(words.sentence(error.message))}` : [],
  );
  const notes = [
    ...bounded(errors, MOST_ERRORS).map((line) => `- ⛔ ${line}`),
    ...notesOf(report, verbose).map((line) => `- ${MARKS.unsure} ${prose(line)}`),
    ...acceptedLine(groups.filter(isFolded)).map((line) => `- ${MARKS.suppressed} ${prose(line)}`),
  ];
  const lead = prose([summaryLine(report), nextStepOf(report)].filter(Boolean).join(" "));
  const head = [
    `## ${mark} tfchurn · ${outcomeLine(report)}`,
    "",
    lead,
    "",
    ...notes,
    ...(notes.length > 0 ? [""] : []),
  ];
  const passages = groups
    .filter((group) => !isFolded(group))
    .map((group) => {
      const headline = `${MARKS[group.status]} ${words.headline(group, (key) => codeSpan(words.name(key)), prose)}`;
      const short = `- ${headline}, on ${words.spreadOf(group)}: ${words.groupVerdict(group)}`;
      return { short, long: [`### ${headline}`, ...groupLines(group, verbose, report.plans.length > 1)] };
    });
  return `${withinComment(head, fitted(passages, report, head.length, verbose))
    .join("\n")
    .trimEnd()}\n`;
}

/** Cuts before a heading or a line of the list, so that no fold or fence is left open. */
function withinComment(head: readonly string[], body: readonly string[]): string[] {
  const lines = [...head, ...body];
  const startsPassage = (line: string): boolean => /^(?:###|-) \p{Extended_Pictographic}/u.test(line);
  let [size, cut] = [0, 0];
  for (const [index, line] of lines.entries()) {
    if (startsPassage(line)) cut = index;
    size += line.length + 1;
    if (size <= MOST_CHARACTERS - ROOM_FOR_ENDING) continue;
    const amount = count(lines.slice(cut).filter(startsPassage).length, "section");
    return [...lines.slice(0, cut), "", `**Left out to fit a comment:** ${amount}. The JSON report has everything.`];
  }
  return lines;
}

function groupLines(group: Group, verbose: boolean, severalPlans: boolean): string[] {
  const { status, first, places, keys } = group;
  const most = (amount: number): number => (verbose ? 10 * amount : amount);
  const block = (language: string, lines: readonly string[], amount: number): string[] =>
    lines.length > 0 ? codeBlock(language, bounded(lines, most(amount))).split("\n") : [];
  const reasons =
    status === "suppressed" ? [words.suppressionLine(first.finding)] : words.reasonsOf(group, most(MOST.reasons));
  const { fix } = first.finding;
  const ignores = words.importIgnoresOf(group).map((line) => `- ${line}`);
  const where = listOf(
    places.map((place) => placeText(place, severalPlans)),
    most(MOST.places),
  );
  // The fold's title is HTML, so it must hold nothing from a plan.
  return [
    `**${words.groupVerdict(group)}.** On ${places.length > 1 ? words.spreadOf(group) : where}. ${reasons.map(prose).join(" ")}`.trim(),
    `<details><summary>${fix ? `Changes and ${words.fixTitle(group).toLowerCase()}` : "Changes"}</summary>`,
    "",
    ...(places.length > 1 ? [`On ${where}.`] : []),
    ...block(
      "diff",
      keys.map(({ finding, sameValues }) => words.changeLine(finding, sameValues)),
      MOST.keys,
    ),
    ...(fix ? [prose(fix.summary)] : []),
    ...block(
      fix?.kind === "replace" || fix?.kind === "apply-once" ? "sh" : "hcl",
      group.snippets.flatMap(words.snippetLines),
      MOST.snippetLines,
    ),
    ...(ignores.length > 0 ? [prose(words.IMPORT_LINE), ...block("yaml", ignores, MOST.snippetLines)] : []),
    "</details>",
  ];
}

function placeText({ plan, finding }: Occurrence, severalPlans: boolean): string {
  const stack = severalPlans ? ` in ${codeSpan(words.name(plan.stack))}` : "";
  const location = finding.location ? ` (${codeSpan(words.locationName(finding.location))})` : "";
  return codeSpan(words.resourceName(finding)) + stack + location;
}
