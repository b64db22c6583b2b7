import { defineRule, isSpurious, noted, type Ruling } from "../../model/index.js";
import { editConfiguration } from "../../rules/cures.js";
import { otherWriters } from "../kubernetes/managers.js";
import type { ManifestJudgement } from "./changes.js";
import { computedFields, FORCE_CONFLICTS, overridesOwners } from "./ownership.js";

export const manifestCoOwnedKey = defineRule({
  id: "manifest-co-owned-key",
  classification: "server-applied",
  weighs: "live",
  docs: {
    title: "A manifest drops a key that another field manager also owns",
    why: "A key leaves an object only when its last owner drops it. After an import, the tool that created the object still owns the key, so it stays and Terraform rejects the result.",
    fix: "Delete the key once with kubectl, or put the map into `computed_fields` to let it stay.",
  },
  check(judgement: ManifestJudgement): Ruling | null {
    const { change, facts, verdict } = judgement;
    if (!otherWriters(judgement)?.length || overridesOwners(change)) return null;
    if (change.operation === "update") {
      const conflict = noted(verdict, "Another field manager owns it, so the apply conflicts without force.");
      return isSpurious(verdict) ? null : { ...conflict, effect: "apply-fails" };
    }
    const evidence = ["A manifest cannot remove a key that another field manager also owns."];
    if (facts.live?.ofWholeList)
      return { confidence: "proven", effect: "apply-fails", evidence, cure: FORCE_CONFLICTS };
    if (!change.storedMapUnknown)
      return { confidence: "proven", effect: "apply-fails", evidence, cure: computedFields(change) };
    // Under computed_fields Terraform accepts whatever the server returns, so the key just stays.
    const cure = editConfiguration("To be rid of the key, delete it once with kubectl.");
    return { confidence: "proven", effect: "no-op", evidence, cure, reprieve: "stale" };
  },
});
