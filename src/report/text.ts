import type { Report } from "../model/index.js";
import { bounded, fitted, MOST } from "./brevity.js";
import { type Group, groupsOf, type Occurrence, type Status } from "./groups.js";
import { acceptedLine, nextStepOf, notesOf, outcomeLine, summaryLine } from "./run-wording.js";
import type { Paint, Style, View } from "./view.js";
import * as words from "./wording.js";

const MARKS: Record<Status, { sign: string; colour: Style }> = {
  failing: { sign: "✖", colour: "red" },
  unsure: { sign: "⚠", colour: "yellow" },
  passing: { sign: "ℹ", colour: "cyan" },
  suppressed: { sign: "○", colour: "dim" },
  intentional: { sign: "✔", colour: "green" },
};

const MOST_ERRORS = 20;

export function textReport(report: Report, view: View): string {
  const { paint, verbose } = view;
  const groups = groupsOf(report, { intentional: verbose });
  const isFolded = ({ status }: Group): boolean => status === "suppressed" && !verbose;
  const marked = (status: Status, line: string): string => `${paint(MARKS[status].colour, MARKS[status].sign)} ${line}`;
  const errors = report.plans.flatMap(({ source, error }) =>
    error ? `${words.name(source)} was not judged (${error.code}).` : [],
  );
  const notes = [
    ...notesOf(report, verbose).map((line) => marked("unsure", line)),
    ...acceptedLine(groups.filter(isFolded)).map((line) => marked("suppressed", line)),
    ...bounded(errors, verbose ? Infinity : MOST_ERRORS).map((line) => marked("failing", line)),
  ];
  const outcome = paint(report.passed ? "green" : "red", paint("bold", `${outcomeLine(report)}.`));
  const ending = [
    ...notes,
    ...(notes.length > 0 ? [""] : []),
    ...[summaryLine(report), outcome, nextStepOf(report)].flatMap((line) => line || []),
  ];
  const passages = groups
    .filter((group) => !isFolded(group))
    .map((group) => {
      const headline = marked(group.status, paint("bold", words.headline(group)));
      const short = `${headline}, on ${words.spreadOf(group)}: ${words.groupVerdict(group)}`;
      return { short, long: [headline, ...groupLines(group, view, report.plans.length > 1)] };
    });
  return `${[...fitted(passages, report, ending.length, verbose), ...ending].join("\n")}\n`;
}

function groupLines(group: Group, { paint, verbose }: View, severalPlans: boolean): string[] {
  const { status, first, places, keys } = group;
  const some = (lines: readonly string[], most: number, what = ""): string[] =>
    bounded(lines, verbose ? Infinity : most, (amount) => `… and ${amount} more${what} (--verbose lists them)`).map(
      (line) => `    ${line}`,
    );
  const verdict = `  ${paint(MARKS[status].colour, words.groupVerdict(group))}`;
  const lines = [
    ...some(
      keys.map(({ finding, sameValues }) => words.changeLine(finding, sameValues)),
      MOST.keys,
      " keys",
    ),
    ...some(
      places.map((place) => `on ${placeLine(place, paint, severalPlans)}`),
      MOST.places,
      " resources",
    ),
  ];
  if (status === "suppressed") return [...lines, `${verdict}. ${words.suppressionLine(first.finding)}`];
  const { fix } = first.finding;
  const code = (snippets: readonly string[]): string[] =>
    some(
      snippets.map((line) => paint("cyan", line)),
      MOST.snippetLines,
      " lines",
    );
  const ignores = words.importIgnoresOf(group);
  return [
    ...lines,
    verdict,
    ...words.reasonsOf(group, verbose ? Infinity : MOST.reasons).map((reason) => `  ${reason}`),
    ...(fix ? [`  ${paint("bold", `${words.fixTitle(group)}:`)} ${fix.summary}`] : []),
    ...code(group.snippets.flatMap(words.snippetLines)),
    ...(ignores.length > 0 ? [`  ${words.IMPORT_LINE}`, ...code(ignores.map((line) => `- ${line}`))] : []),
  ];
}

function placeLine({ plan, finding }: Occurrence, paint: Paint, severalPlans: boolean): string {
  const details = [severalPlans && `in ${words.name(plan.stack)}`, words.locationName(finding.location)];
  return [words.resourceName(finding), ...details.flatMap((detail) => (detail ? paint("dim", detail) : []))].join("  ");
}
