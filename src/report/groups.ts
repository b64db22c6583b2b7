import { groupBy, memoize, unique } from "../model/collections.js";
import { type Finding, isSpurious, type PlanReport, type Report, type ResourceImpact } from "../model/index.js";
import { ignoreChangesSnippet } from "../rules/print-cure.js";

/** From the worst down. `passing` is spurious, yet does not churn this plan. */
const STATUSES = ["failing", "unsure", "passing", "suppressed", "intentional"] as const;
export type Status = (typeof STATUSES)[number];

export interface Occurrence {
  plan: PlanReport;
  finding: Finding;
}

/** Keys that change alike on the same resources: one key on 80 namespaces, or three keys on one. */
export interface Group {
  status: Status;
  first: Occurrence;
  /** One occurrence for each resource. */
  places: Occurrence[];
  /** One finding for each key, and whether its values are the same on every resource. */
  keys: { finding: Finding; sameValues: boolean }[];
  snippets: string[];
  /** The managed resources that are in the plan only because of these. */
  knockOns: ResourceImpact[];
}

export function statusOf(finding: Finding): Status {
  if (finding.fails) return "failing";
  if (finding.suppressed) return "suppressed";
  if (!isSpurious(finding)) return "intentional";
  return finding.churns ? "unsure" : "passing";
}

export function isReported(finding: Finding): boolean {
  return statusOf(finding) !== "intentional";
}

function rankOf(finding: Finding): number {
  const harms = [finding.effect === "apply-fails", finding.disruption === "replacement", finding.disruption !== null];
  const harm = [...harms, finding.effect === "recurs", true].indexOf(true);
  return STATUSES.indexOf(statusOf(finding)) * 10 + harm;
}

/** The worst first, and otherwise in the report's order. */
export function occurrencesOf({ plans }: Report, { intentional = false } = {}): Occurrence[] {
  const all = plans.flatMap((plan) =>
    plan.findings.filter((finding) => intentional || isReported(finding)).map((finding) => ({ plan, finding })),
  );
  const byRank = groupBy(all, ({ finding }) => rankOf(finding));
  return [...byRank.keys()].sort((a, b) => a - b).flatMap((rank) => byRank.get(rank) ?? []);
}

export function groupsOf(report: Report, options: { intentional?: boolean } = {}): Group[] {
  const byKey = groupBy(occurrencesOf(report, options), ({ finding }) =>
    [verdictId(finding), finding.path, finding.change, finding.key].join("\0"),
  );
  const byPlaces = groupBy(byKey.values(), (occurrences) =>
    occurrences
      .map(({ plan, finding }, index) => `${index ? "" : verdictId(finding)}\0${plan.stack}\0${finding.address}`)
      .join(),
  );
  const knockOnsIn = memoize(({ resources }: PlanReport) =>
    groupBy(
      resources.filter(({ cause, action }) => cause === "knock-on" && action !== "read"),
      ({ causedBy }) => causedBy,
    ),
  );
  return [...byPlaces.values()].flatMap((perKey) => {
    const [places] = perKey;
    const first = places?.[0];
    if (!first) return [];
    const keys = perKey.flatMap(([head, ...rest]) => {
      const alike = ({ finding }: Occurrence): boolean =>
        finding.before === head?.finding.before && finding.after === head.finding.after;
      return head ? { finding: head.finding, sameValues: rest.every(alike) } : [];
    });
    const knockOns = places.flatMap(
      ({ plan, finding }) => (isSpurious(finding) && knockOnsIn(plan).get(finding.address)) || [],
    );
    return { status: statusOf(first.finding), first, places, keys, snippets: snippetsOf(perKey), knockOns };
  });
}

function verdictId(finding: Finding): string {
  const { rule, classification, confidence, effect, disruption, suppressed, fix, evidence } = finding;
  return [
    statusOf(finding),
    rule,
    classification,
    confidence,
    effect,
    disruption,
    suppressed?.reason,
    fix?.summary,
    evidence,
  ].join("\0");
}

// A resource takes one lifecycle block, so the snippets of its keys must be pasted as one.
function snippetsOf(perKey: readonly Occurrence[][]): string[] {
  const heads = perKey.flatMap(([head]) => head?.finding ?? []);
  if (heads[0]?.fix?.kind === "ignore-changes") {
    return [ignoreChangesSnippet(heads.flatMap(({ fix }) => fix?.entries ?? []))];
  }
  return unique(perKey.flat().flatMap(({ finding }) => finding.fix?.snippet || []));
}
