import type { Judgement, KeyChange, Ruling, Verdict } from "../model/index.js";
import { defineRule, intentional, isProvenEdit, withoutInstanceKeys } from "../model/index.js";
import { ADVICE } from "./cures.js";

export const configurationEdit = defineRule({
  id: "configuration-edit",
  classification: "intentional",
  docs: {
    title: "The configuration changed",
    why: "The evidence shows that the change comes from the configuration, or nothing points to another cause.",
    fix: ADVICE.nothing,
  },
  check({ change, facts, verdict }: Judgement): Ruling | null {
    if (isProvenEdit(change)) return verdict;
    const isUndeclared = change.operation === "remove" && !facts.neighbours.some(({ declared }) => declared);
    const owner = isUndeclared && facts.formerOwner();
    if (!owner) return null;
    const evidence = `${withoutInstanceKeys(owner.address)} declared this key, and this plan destroys it.`;
    return intentional(evidence, { confidence: "proven" });
  },
});

/** The verdict that stands unless a rule finds another cause. */
export function presumedEdit({ edit, site, outside }: KeyChange): Verdict {
  const told = edit && intentional(edit.evidence, { confidence: edit.confidence, effect: edit.effect });
  if (told?.confidence === "proven") return told;
  if (site.blockRemoved) return intentional("The block that held the key is removed.", { confidence: "proven" });
  if (outside === "deleted") return intentional("The key was deleted outside Terraform, which puts it back.");
  return told ?? intentional("Nothing in the plan points to a cause other than the configuration.");
}
