import { groupBy } from "../model/collections.js";
import type { Location, Report } from "../model/index.js";
import { printable } from "../text/escape.js";
import { count } from "../text/words.js";
import { occurrencesOf, type Status, statusOf } from "./groups.js";
import { outcomeLine, summaryLine, warningsOf } from "./run-wording.js";
import * as words from "./wording.js";

const LEVELS: Partial<Record<Status, string>> = { failing: "error", unsure: "warning", passing: "notice" };
const MOST_ALIKE_WARNINGS = 3;

/** Workflow commands. GitHub shows ten of a level for each step, so the worst come first, and repeats are one. */
export function githubReport(report: Report): string {
  const errors = report.plans.flatMap(({ source, error }) =>
    error ? command("error", "plan not judged", null, [words.sentence(`${source}: ${error.message}`)]) : [],
  );
  const byLine = groupBy(occurrencesOf(report), ({ finding }) =>
    JSON.stringify([statusOf(finding), finding.location, finding.path, finding.key, finding.rule, finding.effect]),
  );
  const findings = [...byLine.values()].flatMap(([first, ...repeats]) => {
    const level = first && LEVELS[statusOf(first.finding)];
    if (!level) return [];
    const { title, lines } = words.describe(first);
    const also = repeats.length > 0 ? [`The same on ${count(repeats.length, "more resource")}.`] : [];
    return command(level, words.verdictLine(first.finding), first.finding.location, [title, ...also, ...lines]);
  });
  const warnings = warningsOf(report, MOST_ALIKE_WARNINGS).map(({ code, message }) =>
    command("warning", code, null, [message]),
  );
  return [...errors, ...findings, ...warnings, `${outcomeLine(report)}. ${summaryLine(report)}`.trim(), ""].join("\n");
}

function command(level: string, title: string, location: Location | null, lines: readonly string[]): string {
  const properties = {
    ...(location && { file: printable(location.file), line: location.line }),
    title: `tfchurn: ${title}`,
  };
  const list = Object.entries(properties).map(([name, value]) => `${name}=${percentEncoded(`${value}`, /[%\r\n:,]/g)}`);
  return `::${level} ${list.join(",")}::${percentEncoded(lines.join("\n"), /[%\r\n]/g)}`;
}

function percentEncoded(text: string, signs: RegExp): string {
  return text.replace(signs, (sign) => encodeURIComponent(sign));
}
