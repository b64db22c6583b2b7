import type { Report } from "../model/index.js";
import { type Group, groupsOf, type Occurrence, type Status } from "./groups.js";
import { nextStepOf, outcomeLine, summaryLine, warningsOf } from "./run-wording.js";
import type { Paint, Style, View } from "./view.js";
import * as words from "./wording.js";

const MARKS: Record<Status, { sign: string; colour: Style }> = {
  failing: { sign: "✖", colour: "red" },
  unsure: { sign: "⚠", colour: "yellow" },
  passing: { sign: "ℹ", colour: "cyan" },
  suppressed: { sign: "○", colour: "dim" },
  intentional: { sign: "✔", colour: "green" },
};

const MOST_REPEATS = 5;

export function textReport(report: Report, view: View): string {
  const { paint, verbose } = view;
  const severalPlans = report.plans.length > 1;
  const blocks = groupsOf(report, { intentional: verbose }).map((group) => groupLines(group, view, severalPlans));
  const warnings = warningsOf(report, verbose ? Infinity : MOST_REPEATS).map(
    ({ message }) => `${paint("yellow", "⚠")} ${message}`,
  );
  const errors = report.plans.flatMap(({ source, error }) =>
    error ? `${paint("red", "✖")} ${words.name(source)} was not judged (${error.code}).` : [],
  );
  const outcome = paint(report.passed ? "green" : "red", paint("bold", `${outcomeLine(report)}.`));
  const ending = [summaryLine(report), outcome, nextStepOf(report)].filter(Boolean);
  const sections = [...blocks, warnings, errors, ending].filter((lines) => lines.length > 0);
  return `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function groupLines(group: Group, { paint, verbose }: View, severalPlans: boolean): string[] {
  const { status, first, places, keys } = group;
  const { sign, colour } = MARKS[status];
  const describePlace = (occurrence: Occurrence): string => placeLine(occurrence, paint, severalPlans);
  const some = <T>(items: readonly T[], line: (item: T) => string[]): string[] => {
    const shown = verbose || items.length <= MOST_REPEATS + 1 ? items : items.slice(0, MOST_REPEATS);
    const rest = items.length - shown.length;
    return [...shown.flatMap(line), ...(rest > 0 ? [`    … and ${rest} more (--verbose lists them)`] : [])];
  };
  const single = places.length === 1;
  const lines = [
    `${paint(colour, sign)} ${single ? describePlace(first) : paint("bold", words.spreadOf(group))}`,
    ...keys.map(({ finding, sameValues }) => `    ${words.changeLine(finding, sameValues)}`),
  ];
  const verdict = `  ${paint(colour, words.verdictLine(first.finding))}`;
  const where = single ? [] : some(places, (place) => [`    on ${describePlace(place)}`]);
  if (status === "suppressed")
    return [...lines, ...(verbose ? where : []), `${verdict}. ${words.suppressionLine(first.finding)}`];
  const { fix } = first.finding;
  const entries = words.configEntriesOf(group);
  return [
    ...lines,
    ...where,
    verdict,
    ...words.reasonsOf(group).map((reason) => `  ${reason}`),
    ...(fix
      ? [`  ${paint("bold", status === "unsure" ? "Fix, if a controller writes it:" : "Fix:")} ${fix.summary}`]
      : []),
    ...some(group.snippets, (snippet) => words.snippetLines(snippet).map((line) => `    ${paint("cyan", line)}`)),
    ...(entries.length > 0 ? [`  ${words.TEACH_LINE}`, ...entries.map((entry) => `    ${paint("cyan", entry)}`)] : []),
  ];
}

function placeLine({ plan, finding }: Occurrence, paint: Paint, severalPlans: boolean): string {
  const details = [severalPlans && `in ${words.name(plan.stack)}`, words.locationName(finding.location)];
  return [
    paint("bold", words.name(finding.address)),
    ...details.flatMap((detail) => (detail ? paint("dim", detail) : [])),
  ].join("  ");
}
