import { keyChangesOf } from "../changes/changes.js";
import { isKnown, type KeyChange } from "../changes/key-change.js";
import type { Settings } from "../config/settings.js";
import { type AppliedEvidence, gatherApplied } from "../evidence/applied.js";
import { gatherLive, type LiveEvidence, type LiveSource } from "../evidence/live.js";
import { groupBy } from "../model/collections.js";
import type { Finding, Notice, PlanReport } from "../model/report.js";
import type { Plan } from "../plan/plan.js";
import { declarationIn } from "../providers/neighbours.js";
import { gatherFacts } from "../rules/facts.js";
import { withLive } from "../rules/live-rules.js";
import { asRepeated } from "../rules/repeated-change.js";
import { type Facts, isSpurious, type Judgement } from "../rules/rule.js";
import { verdictFor } from "../rules/rules.js";
import { blindSpotsOf } from "./blind-spots.js";
import { Dependencies } from "./dependencies.js";
import { disruptionBy } from "./disruption.js";
import { impactOf } from "./impact.js";
import { withEndOfChurn, withRideAlongs } from "./ride-alongs.js";
import { withholding } from "./secrets.js";

export interface Evidence {
  live?: LiveSource | undefined;
  applied?: Plan | undefined;
}

/** One plan's results before the gate. `findings[i]` reports `judgements[i]`. */
export interface JudgedPlan extends Pick<PlanReport, "warnings" | "findings" | "resources"> {
  judgements: Judgement[];
}

export async function judgePlan(plan: Plan, settings: Settings, evidence: Evidence): Promise<JudgedPlan> {
  const unread: Notice[] = [];
  const changes = keyChangesOf(plan, unread);
  const factsOf = await gatherFacts(plan, changes, settings);
  const applied = evidence.applied && gatherApplied(plan, evidence.applied);
  const live = evidence.live && (await gatherLive(changes, evidence.live));

  const judged = changes.map((change) => judge(change, factsOf(change), live, applied));
  const byResource = groupBy(judged, ({ change }) => change.resource);
  for (const [resource, judgements] of byResource) byResource.set(resource, withRideAlongs(resource, judgements));
  const judgements = [...byResource.values()].flat();

  const isWithheld = withholding([plan, evidence.applied ?? []].flat(), changes);
  const markedElsewhere = ({ change, facts }: Judgement): boolean =>
    applied?.marksSensitive(change) || facts.neighbours.some((other) => declarationIn(other, change)?.sensitive);
  const dependencies = new Dependencies(plan);
  return {
    judgements,
    warnings: [...unread, ...blindSpotsOf(plan, dependencies), ...(live?.warnings ?? [])],
    findings: judgements.map((each) => toFinding(each, isWithheld(each.change) || markedElsewhere(each))),
    resources: impactOf(plan, byResource, dependencies),
  };
}

function judge(change: KeyChange, facts: Facts, live?: LiveEvidence, applied?: AppliedEvidence): Judgement {
  const judgement = { change, facts, verdict: verdictFor(change, facts) };
  const liveKey = live?.keyOf(change);
  if (liveKey) judgement.verdict = withLive(judgement, liveKey);
  if (applied?.repeats(change)) judgement.verdict = asRepeated(judgement);
  judgement.verdict = withEndOfChurn(judgement);
  return judgement;
}

/** The gate fills in `fails`, `suppressed` and `fingerprint`, once every plan's stack is known. */
function toFinding(judgement: Judgement, sensitive: boolean): Finding {
  const { change, verdict } = judgement;
  const shown = (value: unknown): string | null => (typeof value === "string" && !sensitive ? value : null);
  return {
    address: change.resource.address,
    path: change.pathText,
    hclPath: change.spellings[0] ?? "",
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
    fix: verdict.fix && { ...verdict.fix },
    configEntry: verdict.configEntry ?? null,
    fingerprint: "",
    location: null,
  };
}
