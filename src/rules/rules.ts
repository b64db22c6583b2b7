import { EVIDENCE_KINDS, type Facts, type KeyChange, noted, type Rule, type Verdict } from "../model/index.js";
import { authorEdit } from "./author-edit.js";
import { catalogKey } from "./catalog-key.js";
import { configurationEdit, presumedEdit } from "./configuration-edit.js";
import { intentionalKey } from "./intentional-key.js";
import { machineValue } from "./machine-value.js";
import { neverLanded } from "./never-landed.js";
import { outlivedApply } from "./outlived-apply.js";
import { outsideWrite } from "./outside-write.js";
import { repeatedChange } from "./repeated-change.js";
import { rivalResource } from "./rival-resource.js";
import { volatileValue } from "./volatile-value.js";

/** The rules that hold for any provider: those that run before a family's own, and those that run after. */
export const FIRST_RULES = [intentionalKey] as const;
export const LAST_RULES = [
  volatileValue,
  configurationEdit,
  rivalResource,
  catalogKey,
  machineValue,
  outsideWrite,
  authorEdit,
  outlivedApply,
  neverLanded,
  repeatedChange,
] as const;

/** Weighs each kind of evidence in turn. */
export function verdictFor(change: KeyChange, facts: Facts): Verdict {
  const rules: readonly Rule[] = change.incidental
    ? change.family.rules
    : [...FIRST_RULES, ...change.family.rules, ...LAST_RULES];
  const judgement = { change, facts, verdict: presumedEdit(change) };
  for (const kind of EVIDENCE_KINDS) {
    for (const { id, classification, weighs, check } of rules) {
      const ruling = weighs === kind && check(judgement);
      if (!ruling) continue;
      judgement.verdict = { rule: id, classification, ...ruling };
      break;
    }
  }
  const verdict = change.family.amend(judgement);
  if (!verdict.byName || verdict.confidence !== "likely" || verdict.reprieve || verdict.managers) return verdict;
  const proof = facts.baseGiven
    ? "the base could not show that, so list it"
    : "--base with the last applied commit shows that; or list it";
  return noted(verdict, `Only its name says so. If you deleted the key yourself, ${proof} under intentionalKeys.`);
}
