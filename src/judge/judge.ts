import type { Settings } from "../config/settings.js";
import { groupBy } from "../model/collections.js";
import { type Finding, isKnown, isSpurious, type Judgement, type Plan, type PlanReport } from "../model/index.js";
import { printCure } from "../rules/print-cure.js";
import { verdictFor } from "../rules/rules.js";
import { blindSpotsOf } from "./blind-spots.js";
import { Dependencies } from "./dependencies.js";
import { disruptionBy } from "./disruption.js";
import { type Extraction, extract } from "./extract.js";
import { factsFrom } from "./facts.js";
import { type Evidence, gather, type Witnesses } from "./gather.js";
import { impactOf } from "./impact.js";
import { withRideAlongs } from "./ride-alongs.js";
import { withholding } from "./secrets.js";

/** A judgement, and the finding that reports it. */
export interface Reported extends Judgement {
  finding: Finding;
}

/** One plan's results before the gate. */
export interface JudgedPlan extends Pick<PlanReport, "warnings" | "resources"> {
  judgements: Reported[];
}

/** The third step of judging, which asks nothing of the world outside. */
export function judge({ plan, changes, warnings }: Extraction, evidence: Evidence, settings: Settings): JudgedPlan {
  const factsOf = factsFrom(plan, settings, evidence);
  const judged = changes.map((change): Judgement => {
    const facts = factsOf(change);
    return { change, facts, verdict: verdictFor(change, facts) };
  });
  const byResource = groupBy(judged, ({ change }) => change.resource);
  for (const [resource, judgements] of byResource) byResource.set(resource, withRideAlongs(resource, judgements));

  const isWithheld = withholding(plan, judged, evidence.applied);
  const dependencies = new Dependencies(plan);
  return {
    judgements: [...byResource.values()]
      .flat()
      .map((each) => ({ ...each, finding: toFinding(each, isWithheld(each)) })),
    warnings: [...warnings, ...blindSpotsOf(plan, dependencies), ...(evidence.live?.warnings ?? [])],
    resources: impactOf(plan, byResource, dependencies),
  };
}

/** All three steps, for a plan that shares its evidence with no other. */
export async function judgePlan(plan: Plan, settings: Settings, witnesses: Witnesses): Promise<JudgedPlan> {
  const extraction = extract(plan);
  const evidenceOf = await gather([extraction], witnesses);
  return judge(extraction, evidenceOf(extraction), settings);
}

export function resultsOf({
  warnings,
  judgements,
  resources,
}: JudgedPlan): Pick<PlanReport, "warnings" | "findings" | "resources"> {
  return { warnings, findings: judgements.map(({ finding }) => finding), resources };
}

/** The gate fills in `fails`, `suppressed` and `fingerprint`, once every plan's stack is known. */
function toFinding(judgement: Judgement, sensitive: boolean): Finding {
  const { change, verdict } = judgement;
  const shown = (value: unknown): string | null => (typeof value === "string" && !sensitive ? value : null);
  return {
    address: change.resource.address,
    path: change.site.pathText,
    hclPath: change.site.spellings[0] ?? "",
    key: change.key,
    change: change.operation,
    before: shown(change.before),
    after: shown(change.after),
    sensitive,
    unknown: !isKnown(change),
    classification: verdict.classification,
    confidence: verdict.confidence,
    effect: verdict.effect,
    disruption: disruptionBy(judgement),
    churns: isSpurious(verdict) && !verdict.reprieve,
    fails: false,
    suppressed: null,
    rule: verdict.rule,
    evidence: verdict.evidence,
    managers: verdict.managers ?? [],
    fix: verdict.cure && printCure(verdict.cure),
    configEntry: verdict.configEntry ?? null,
    fingerprint: "",
    location: null,
  };
}
