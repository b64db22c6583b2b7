import { type AppliedEvidence, compareWithApplied } from "../evidence/applied.js";
import { compareWithLive, type LiveEvidence, type LiveSource, objectsBehind } from "../evidence/live.js";
import type { Plan } from "../model/index.js";
import { type Extraction, extract } from "./extract.js";

/** Where evidence comes from. */
export interface Witnesses {
  live?: LiveSource | undefined;
  applied?: Plan | undefined;
}

/** The second step of judging: what they say of one plan. */
export interface Evidence {
  live?: LiveEvidence | undefined;
  applied?: AppliedEvidence | undefined;
}

/** Asks each witness once, for all the plans. */
export async function gather(
  extractions: readonly Extraction[],
  witnesses: Witnesses,
): Promise<(extraction: Extraction) => Evidence> {
  const applied = witnesses.applied && extract(witnesses.applied);
  const live = await witnesses.live?.(extractions.flatMap(({ changes }) => objectsBehind(changes)));
  return ({ plan, changes }) => ({
    applied: applied && compareWithApplied(plan, applied.plan, applied.changes),
    live: live && compareWithLive(changes, live),
  });
}
