import { groupBy } from "../model/collections.js";
import type { FixKind, Notice, PlanReport, Report } from "../model/index.js";
import { ALLOW_IMPORT_FLAG } from "../rules/cures.js";
import { count } from "../text/words.js";
import { sentence } from "./wording.js";

const WRITTEN_BY_FIX: ReadonlySet<FixKind | undefined> = new Set<FixKind>([
  "ignore-changes",
  "provider-ignore",
  "computed-fields",
  "field-manager",
  "drop-null",
]);

/** The warnings of the run and of its plans, at most `mostAlike` of one code. */
export function warningsOf({ warnings, plans }: Report, mostAlike = Infinity): Notice[] {
  const ofPlan = ({ stack, warnings: own }: PlanReport): Notice[] =>
    own.map(({ code, message }) => ({ code, message: plans.length > 1 ? `${stack}: ${message}` : message }));
  return [...groupBy([...warnings, ...plans.flatMap(ofPlan)], ({ code }) => code)].flatMap(([code, alike]) => {
    const messages = alike.slice(0, mostAlike).map(({ message }) => sentence(message));
    if (alike.length > mostAlike) messages.push(`… and ${alike.length - mostAlike} more like this (${code}).`);
    return messages.map((message) => ({ code, message }));
  });
}

export function summaryLine({ summary, skipped }: Report): string {
  const { intentional } = summary.byClassification;
  const { plans, errors, changes, plannedChanges, causedByChurn } = summary;
  const where = plans > 1 ? ` in ${count(plans - errors, "plan")}` : "";
  const counted = `${changes - intentional} spurious and ${count(intentional, "intentional change")}${where}.`;
  const exist = `${causedByChurn === 1 ? "exists" : "exist"} only because of churn.`;
  return [
    errors < plans && (changes === 0 ? `No label or annotation changes${where}.` : counted),
    causedByChurn > 0 && `${causedByChurn} of ${count(plannedChanges, "planned resource change")} ${exist}`,
    skipped.length > 0 &&
      `Skipped ${count(skipped.length, "JSON file that is not a plan", "JSON files that are not plans")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function outcomeLine({ summary: { errors, failing } }: Report): string {
  const fail = `${count(failing, "finding fails", "findings fail")} the gate`;
  if (errors > 0)
    return `Incomplete: ${count(errors, "plan")} could not be judged${failing > 0 ? `, and ${fail}` : ""}`;
  return failing > 0 ? `Failed: ${fail}` : "Passed: no churn fails the gate";
}

export function nextStepOf({ plans }: Report): string | null {
  const failing = plans.flatMap(({ findings }) => findings.filter(({ fails }) => fails));
  if (failing.length > 0 && failing.every(({ classification }) => classification === "import-drift")) {
    return `Only import drift fails. Once it is checked, let this one apply through with ${ALLOW_IMPORT_FLAG}.`;
  }
  const writable = failing.some(({ fix, location }) => location && fix?.snippet && WRITTEN_BY_FIX.has(fix?.kind));
  return writable ? "To see the edits that cure it, run tfchurn fix with the same plan." : null;
}
