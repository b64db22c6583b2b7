import { type AppliedEvidence, compareWithApplied } from "../evidence/applied.js";
import { type Base, historian } from "../evidence/base.js";
import { compareWithLive, type LiveEvidence, type LiveSource, objectsBehind } from "../evidence/live.js";
import type { History, KeyChange, Plan } from "../model/index.js";
import { type Extraction, extract } from "./extract.js";

/** Where evidence comes from. */
export interface Witnesses {
  live?: LiveSource | undefined;
  applied?: Plan | undefined;
  base?: Base | undefined;
}

/** The second step of judging: what they say of one plan. */
export interface Evidence {
  live?: LiveEvidence | undefined;
  applied?: AppliedEvidence | undefined;
  baseGiven: boolean;
  historyOf(change: KeyChange): History | null;
}

/** Asks each witness once, for all the plans. */
export async function gather(
  extractions: readonly Extraction[],
  witnesses: Witnesses,
): Promise<(extraction: Extraction) => Evidence> {
  const applied = witnesses.applied && extract(witnesses.applied);
  const live = await witnesses.live?.(extractions.flatMap(({ changes }) => objectsBehind(changes)));
  return ({ plan, changes, written }) => ({
    baseGiven: witnesses.base?.given ?? false,
    historyOf: written && witnesses.base ? historian(written, witnesses.base) : () => null,
    applied: applied && compareWithApplied(plan, applied.plan, applied.changes),
    live: live && compareWithLive(changes, live),
  });
}
