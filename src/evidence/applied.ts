import { TfchurnError } from "../model/errors.js";
import { identityOf, isKnown, type KeyChange, member, type Plan } from "../model/index.js";

export interface AppliedEvidence {
  /** Whether the applied plan held the same change, and applied it the same way. */
  repeats(change: KeyChange): boolean;
  marksSensitive(change: KeyChange): boolean;
  sensitiveTexts(): Iterable<string>;
}

export function compareWithApplied(plan: Plan, applied: Plan, appliedChanges: readonly KeyChange[]): AppliedEvidence {
  if (Date.parse(applied.timestamp ?? "") >= Date.parse(plan.timestamp ?? "")) {
    const cause = "By its timestamp, the applied plan is not older than the plan being checked.";
    throw new TfchurnError("invalid-applied", `${cause} Give the plan that was applied before this one was made.`);
  }
  const earlier = new Map(appliedChanges.map((change) => [identityOf(change), change]));
  return {
    repeats: (change) => {
      const twin = earlier.get(identityOf(change));
      if (!twin || !isKnown(change) || twin.after !== change.after) return false;
      return change.after === null || mannerOf(twin) === mannerOf(change);
    },
    marksSensitive: (change) => earlier.get(identityOf(change))?.sensitive ?? false,
    sensitiveTexts: applied.sensitiveTexts,
  };
}

function mannerOf({ resource: { action, diff }, family }: KeyChange): string {
  return JSON.stringify([action, ...family.applySettings.map((name) => member(diff.after, name))]);
}
