import type { Facts, Judgement, KeyChange, Rule, ServerKey, Verdict } from "../model/index.js";
import { EVIDENCE_KINDS, noted } from "../model/index.js";
import { authorEdit } from "./author-edit.js";
import { catalogKey } from "./catalog-key.js";
import { configurationEdit, presumedEdit } from "./configuration-edit.js";
import { intentionalKey } from "./intentional-key.js";
import { keyCase } from "./key-case.js";
import { keyFamilyOf } from "./key-family.js";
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
  keyCase,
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
  let convicted = false;
  for (const kind of EVIDENCE_KINDS) {
    for (const { id, classification, weighs, check } of rules) {
      const ruling = weighs === kind && check(judgement);
      if (!ruling) continue;
      const { confidence, classification: before } = judgement.verdict;
      convicted ||= kind !== "plan" && (confidence === "unsure" || before === "intentional");
      judgement.verdict = { rule: id, classification, writer: judgement.verdict.writer, ...ruling };
      break;
    }
  }
  const verdict = change.family.amend(judgement);
  if (verdict.classification !== "server-applied") return verdict.writer ? { ...verdict, writer: undefined } : verdict;
  verdict.writer ??= facts.known?.writer;
  const isNew = !facts.known || facts.known.setByPeople;
  const wouldHelp = change.site.state !== "declared-keys" && change.otherCase === undefined;
  if (convicted && isNew && wouldHelp && verdict.confidence !== "unsure" && !verdict.reprieve)
    verdict.configEntry = entryFor({ change, facts, verdict });
  if (!verdict.byName || verdict.confidence !== "likely" || verdict.reprieve || verdict.managers) return verdict;
  const proof = facts.baseGiven
    ? "the base could not show that, so list it"
    : "--base with the last applied commit shows that; or list it";
  return noted(verdict, `Only its name says so. If you deleted the key yourself, ${proof} under intentionalKeys.`);
}

/** What lets a plan alone show a key that it took evidence to convict. */
function entryFor({ change, facts, verdict: { writer, effect } }: Judgement): ServerKey {
  const { site, resource, key } = change;
  const place = site.place ? { kinds: [site.place] } : { types: [resource.type] };
  const learnt = { ...(writer && { writer }), ...(effect === "recurs" && { comesBack: true }) };
  return { key: keyFamilyOf(change, facts.known) ?? key, map: site.kind, ...place, ...learnt };
}
