import type { Report } from "../model/index.js";
import { count } from "../text/words.js";
import { type Group, groupsOf, type Occurrence, type Status } from "./groups.js";
import { codeBlock, codeSpan, prose } from "./markdown-text.js";
import { nextStepOf, outcomeLine, summaryLine, warningsOf } from "./run-wording.js";
import * as words from "./wording.js";

/** GitHub's limit for a comment. */
const MOST_CHARACTERS = 65_536;
const ROOM_FOR_ENDING = 400;
const MOST_LISTED = 20;
const MOST_SNIPPETS = 5;

const MARKS: Record<Status, string> = { failing: "❌", unsure: "⚠️", passing: "ℹ️", suppressed: "☑️", intentional: "✅" };

interface Section {
  text: string;
  /** What is lost if it does not fit. */
  holds: "finding" | "warning" | "unjudged plan";
  amount: number;
}

export function markdownReport(report: Report): string {
  const severalPlans = report.plans.length > 1;
  const mark = report.summary.errors > 0 ? "⛔" : report.passed ? MARKS.intentional : MARKS.failing;
  const lead = [summaryLine(report), nextStepOf(report)].filter(Boolean).join(" ");
  const parts = [`## ${mark} tfchurn · ${outcomeLine(report)}`, prose(lead)].filter(Boolean);
  const groups = groupsOf(report).map((group) => ({ group, section: groupSection(group, severalPlans) }));
  const sections = [
    ...errorSections(report),
    ...groups.filter(({ group }) => group.status !== "suppressed").map(({ section }) => section),
    ...warningsOf(report, MOST_LISTED).map(
      ({ message }): Section => ({ text: `⚠️ ${prose(message)}`, holds: "warning", amount: 1 }),
    ),
    ...groups.filter(({ group }) => group.status === "suppressed").map(({ section }) => section),
  ];
  let room = MOST_CHARACTERS - ROOM_FOR_ENDING - parts.join("\n\n").length;
  const leftOut = new Map<string, number>();
  for (const { text, holds, amount } of sections) {
    // Once a finding is left out, a milder one must not take its place.
    if (text.length + 2 > room || leftOut.has(holds)) {
      leftOut.set(holds, (leftOut.get(holds) ?? 0) + amount);
      continue;
    }
    parts.push(text);
    room -= text.length + 2;
  }
  if (leftOut.size > 0) {
    const amounts = [...leftOut].map(([what, amount]) => count(amount, what)).join(", ");
    parts.push(`---\n\n**Left out to fit a comment:** ${amounts}. The JSON report has everything.`);
  }
  return `${parts.join("\n\n")}\n`;
}

function errorSections({ plans }: Report): Section[] {
  const sections = plans.flatMap(({ source, error }) =>
    error ? `⛔ ${codeSpan(words.name(source))} was not judged. ${prose(words.sentence(error.message))}` : [],
  );
  const shown = sections.slice(0, MOST_LISTED);
  if (sections.length > shown.length) shown.push(`⛔ … and ${sections.length - shown.length} more were not judged.`);
  return shown.map((text) => ({ text, holds: "unjudged plan", amount: 1 }));
}

function groupSection(group: Group, severalPlans: boolean): Section {
  const { status, first, places, keys } = group;
  const place = (occurrence: Occurrence): string => placeText(occurrence, severalPlans);
  const changes = codeBlock(
    "diff",
    bounded(keys.map(({ finding, sameValues }) => words.changeLine(finding, sameValues))),
  );
  const list = bounded(places.map(place))
    .map((line) => `- ${line}`)
    .join("\n");
  const verdict = words.verdictLine(first.finding);
  const parts =
    status === "suppressed"
      ? [
          folded(`${MARKS[status]} Accepted: ${verdict}, on ${words.spreadOf(group)}`, [
            changes,
            prose(words.suppressionLine(first.finding)),
            list,
          ]),
        ]
      : [
          `### ${MARKS[status]} ${verdict}`,
          places.length === 1 ? place(first) : folded(words.spreadOf(group), [list]),
          changes,
          words.reasonsOf(group).map(prose).join(" "),
          cureOf(group),
        ];
  return { text: parts.filter(Boolean).join("\n\n"), holds: "finding", amount: places.length * keys.length };
}

function cureOf(group: Group): string {
  const { fix } = group.first.finding;
  if (!fix) return "";
  const language = fix.kind === "replace" || fix.kind === "apply-once" ? "sh" : "hcl";
  const snippets = bounded(group.snippets.slice(0, MOST_SNIPPETS).flatMap(words.snippetLines), MOST_LISTED + 4);
  const further = group.snippets.length - MOST_SNIPPETS;
  const entries = bounded(words.configEntriesOf(group));
  return folded(group.status === "unsure" ? "Fix, if a controller writes it" : "Fix", [
    prose(fix.summary),
    snippets.length > 0 ? codeBlock(language, snippets) : "",
    further > 0 ? `… and ${further} more like these.` : "",
    entries.length > 0 ? `${prose(words.TEACH_LINE)}\n\n${codeBlock("json", entries)}` : "",
  ]);
}

function placeText({ plan, finding }: Occurrence, severalPlans: boolean): string {
  const stack = severalPlans ? ` in ${codeSpan(words.name(plan.stack))}` : "";
  const location = finding.location ? ` at ${codeSpan(words.locationName(finding.location))}` : "";
  return `On ${codeSpan(words.name(finding.address))}${stack}${location}`;
}

/** The title is HTML, so it must hold nothing from a plan. */
function folded(title: string, parts: readonly string[]): string {
  return [`<details><summary>${title}</summary>`, ...parts.filter(Boolean), "</details>"].join("\n\n");
}

function bounded(lines: readonly string[], most = MOST_LISTED): string[] {
  return lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : [...lines];
}
