import { EVIDENCE_KINDS, type Facts, type KeyChange, type Rule, type Verdict } from "../model/index.js";
import { catalogKey } from "./catalog-key.js";
import { configurationEdit, presumedEdit } from "./configuration-edit.js";
import { intentionalKey } from "./intentional-key.js";
import { outsideWrite } from "./outside-write.js";
import { repeatedChange } from "./repeated-change.js";
import { rivalResource } from "./rival-resource.js";

/** The rules that hold for any provider: those that run before a family's own, and those that run after. */
export const FIRST_RULES = [intentionalKey] as const;
export const LAST_RULES = [configurationEdit, rivalResource, catalogKey, outsideWrite, repeatedChange] as const;

/** Weighs each kind of evidence in turn. */
export function verdictFor(change: KeyChange, facts: Facts): Verdict {
  const rules: readonly Rule[] = [...FIRST_RULES, ...change.family.rules, ...LAST_RULES];
  const judgement = { change, facts, verdict: presumedEdit(change) };
  for (const kind of EVIDENCE_KINDS) {
    for (const { id, classification, weighs, check } of rules) {
      const ruling = weighs === kind && check(judgement);
      if (!ruling) continue;
      judgement.verdict = { rule: id, classification, ...ruling };
      break;
    }
  }
  return change.family.amend(judgement);
}
