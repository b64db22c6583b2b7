import type { Settings } from "../config/settings.js";
import type { WrittenKeys } from "../evidence/written.js";
import { groupBy } from "../model/collections.js";
import { type Finding, isKnown, isSpurious, type Judgement, type Plan, type PlanReport } from "../model/index.js";
import { printCure } from "../rules/print-cure.js";
import { verdictFor } from "../rules/rules.js";
import type { Sources } from "../source/sources.js";
import { blindSpotsOf } from "./blind-spots.js";
import { Dependencies } from "./dependencies.js";
import { disruptionBy } from "./disruption.js";
import { type Extraction, extract } from "./extract.js";
import { factsFrom } from "./facts.js";
import { type Evidence, gather, type Witnesses } from "./gather.js";
import { withHarmlessCures } from "./harmless-cures.js";
import { impactOf } from "./impact.js";
import { withLastingCures } from "./lasting-cures.js";
import { withRideAlongs } from "./ride-alongs.js";
import { type Secrets, secretsOf } from "./secrets.js";
import { settled } from "./suspects.js";
import { swallowedEditsIn } from "./swallowed-edits.js";
import { unknownMapsIn } from "./unknown-maps.js";

/** A judgement, and the finding that reports it. */
export interface Reported extends Judgement {
  finding: Finding;
}

/** One plan's results before the gate. */
export interface JudgedPlan extends Pick<PlanReport, "warnings" | "resources" | "timestamp" | "unknownMaps"> {
  judgements: Reported[];
}

/** The third step of judging, which asks nothing of the world outside. */
export function judge(extraction: Extraction, evidence: Evidence, settings: Settings): JudgedPlan {
  const { plan, changes, written } = extraction;
  const factsOf = factsFrom(extraction, settings, evidence);
  const seen = changes.flatMap((planned) => {
    const change = settled(planned, evidence.liveKeyOf(planned));
    return change ? { change, planned } : [];
  });
  const judged = seen.flatMap(({ change, planned }): Judgement | [] => {
    if (change.suspected) return [];
    const facts = factsOf(planned);
    const verdict = verdictFor(change, facts);
    return change.incidental && !isSpurious(verdict) ? [] : { change, facts, verdict };
  });
  const byResource = groupBy(
    withLastingCures(withHarmlessCures(judged, extraction), extraction),
    ({ change }) => change.resource,
  );
  for (const [resource, judgements] of byResource) byResource.set(resource, withRideAlongs(resource, judgements));

  const secrets = secretsOf(plan, judged, evidence.applied);
  const unknownMaps = unknownMapsIn(extraction);
  const dependencies = new Dependencies(plan);
  const judgements = [...byResource.values()]
    .flat()
    .map((each) => ({ ...each, finding: toFinding(each, secrets, written) }));
  return {
    timestamp: plan.timestamp,
    judgements,
    unknownMaps: unknownMaps.flatMap(({ name, isWhole }) => (isWhole ? name : [])),
    warnings: [
      ...extraction.warnings,
      ...blindSpotsOf({ ...extraction, changes: seen.map(({ change }) => change) }, judged, unknownMaps, dependencies),
      ...swallowedEditsIn(extraction),
      ...evidence.warnings,
    ],
    resources: impactOf(plan, byResource, dependencies),
  };
}

/** All three steps, for a plan that shares its evidence with no other. */
export async function judgePlan(
  plan: Plan,
  settings: Settings,
  witnesses: Witnesses,
  sources?: Sources | null,
): Promise<JudgedPlan> {
  const extraction = extract(plan, sources ?? null, settings);
  const evidenceOf = await gather([extraction], witnesses);
  return judge(extraction, evidenceOf(extraction), settings);
}

export function resultsOf({
  timestamp,
  warnings,
  unknownMaps,
  judgements,
  resources,
}: JudgedPlan): Omit<PlanReport, "source" | "file" | "stack" | "error"> {
  return { timestamp, warnings, unknownMaps, findings: judgements.map(({ finding }) => finding), resources };
}

/** The gate fills in `fails`, `suppressed` and `fingerprint`, once every plan's stack is known. */
function toFinding(judgement: Judgement, secrets: Secrets, written: WrittenKeys | null): Finding {
  const { change, facts, verdict } = judgement;
  const { document, object } = change.site;
  const sensitive = secrets.withholds(judgement);
  const isLocated = isSpurious(verdict) || verdict.volatile;
  const shown = (value: unknown): string | null => (typeof value === "string" && !sensitive ? value : null);
  return {
    address: change.resource.address,
    document: document && (object?.sensitive || secrets.isIn(document) ? "(withheld)" : document),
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
    volatile: verdict.volatile ?? false,
    fails: false,
    suppressed: null,
    rule: verdict.rule,
    evidence: verdict.evidence,
    writer: verdict.writer ?? null,
    managers: verdict.managers ?? [],
    fix: verdict.cure && printCure(verdict.cure),
    configEntry: verdict.configEntry ?? null,
    formerAddresses: isLocated
      ? (written?.formerAddressesOf(change.resource) ?? [change.resource.movedFrom ?? []].flat())
      : [],
    fingerprint: "",
    location: isLocated ? (facts.written()?.location ?? written?.locationOfMap(change) ?? null) : null,
  };
}
