import type { KeyChange } from "../changes/key-change.js";
import { type Path, startsWith } from "../model/json.js";
import type { Resource } from "../plan/resource.js";
import { ignoreSettingFor } from "../providers/ignore-settings.js";
import { isFiltered } from "../providers/kubernetes-typed.js";
import { isSpurious, type Judgement, type Reprieve, type Verdict } from "../rules/rule.js";
import { differsBesides } from "./differences.js";

function reprieved(verdict: Verdict, reprieve: Reprieve, reason: string): Verdict {
  const effect = verdict.effect === "recurs" ? "no-op" : verdict.effect;
  return { ...verdict, reprieve, effect, evidence: [...verdict.evidence, reason], fix: null };
}

/** Lets through what is the end of the churn. */
export function withEndOfChurn({ change, facts, verdict }: Judgement): Verdict {
  if (verdict.classification !== "server-applied") return verdict;
  if (change.provider.style === "yaml" && change.provider.wasImported(change.resource)) {
    const reason = "The import copied it into the YAML in state. One apply clears that, so it passes.";
    return reprieved({ ...verdict, effect: "no-op" }, "import-copy", reason);
  }
  if (facts.ignoreMatch === "no-match" || change.operation !== "remove") return verdict;
  const setting = `The provider's ${ignoreSettingFor(change.path)}`;
  const noted = (note: string): Verdict => ({ ...verdict, evidence: [...verdict.evidence, note] });
  if (!isFiltered(change)) {
    const note = `${setting} matches it, but has no effect here: it reaches only a typed resource's own metadata.`;
    return facts.ignoreMatch === "matches" ? noted(note) : verdict;
  }
  if (facts.ignoreMatch === "matches") {
    return reprieved(verdict, "holds-cure", `${setting} now matches it. This is its last removal, so it passes.`);
  }
  // Had the setting matched, the provider would not have read the key as drift.
  if (change.outside === "written") return verdict;
  return { ...noted(`${setting} is not readable in the plan, and may already cure this.`), confidence: "unsure" };
}

export function isCoveredBy(replacePath: Path, { attributes, key }: KeyChange): boolean {
  return attributes.some((attribute) => startsWith([...attribute, key], replacePath));
}

/**
 * Lets through the keys of one resource that ride along in a replacement. A replacement is planned from the bare
 * configuration, so even a key that `ignore_changes` covers looks removed.
 */
export function withRideAlongs(resource: Resource, judgements: Judgement[]): Judgement[] {
  if (resource.action !== "replace") return judgements;
  const spurious = judgements.filter(({ verdict }) => isSpurious(verdict)).map(({ change }) => change);
  const edits = judgements.filter(({ verdict }) => !isSpurious(verdict)).map(({ change }) => change);
  const forcedOnlyByChurn = resource.replacePaths.filter(
    (path) => !edits.some((edit) => isCoveredBy(path, edit)) && !differsBesides(resource, spurious, path),
  );
  return judgements.map((judgement) => {
    const { change, verdict } = judgement;
    if (!isSpurious(verdict) || verdict.effect === "apply-fails" || verdict.reprieve) return judgement;
    if (forcedOnlyByChurn.some((path) => isCoveredBy(path, change))) return judgement;
    const reason = "It rides along in a replacement that it did not cause, so it passes.";
    return { ...judgement, verdict: reprieved(verdict, "rides-along", reason) };
  });
}
