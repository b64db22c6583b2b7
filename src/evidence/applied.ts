import { keyChangesOf } from "../changes/changes.js";
import { identityOf, isKnown, type KeyChange } from "../changes/key-change.js";
import { TfchurnError } from "../model/errors.js";
import { member } from "../model/json.js";
import type { Plan } from "../plan/plan.js";
import type { Resource } from "../plan/resource.js";

export interface AppliedEvidence {
  /** Whether the applied plan held the same change, and applied it the same way. */
  repeats(change: KeyChange): boolean;
  marksSensitive(change: KeyChange): boolean;
}

/** Attributes that decide how a change is applied. A new value may be the very cure. */
const APPLY_SETTINGS = ["field_manager", "computed_fields", "force", "force_conflicts"];

export function gatherApplied(plan: Plan, applied: Plan): AppliedEvidence {
  if (Date.parse(applied.timestamp ?? "") >= Date.parse(plan.timestamp ?? "")) {
    const cause = "By its timestamp, the applied plan is not older than the plan being checked.";
    throw new TfchurnError("invalid-applied", `${cause} Give the plan that was applied before this one was made.`);
  }
  const earlier = new Map(keyChangesOf(applied).map((change) => [identityOf(change), change]));
  return {
    repeats: (change) => {
      const twin = earlier.get(identityOf(change));
      if (!twin || !isKnown(change) || twin.after !== change.after) return false;
      return change.after === null || mannerOf(twin.resource) === mannerOf(change.resource);
    },
    marksSensitive: (change) => earlier.get(identityOf(change))?.sensitive ?? false,
  };
}

function mannerOf({ action, diff }: Resource): string {
  return JSON.stringify([action, ...APPLY_SETTINGS.map((name) => member(diff.after, name))]);
}
