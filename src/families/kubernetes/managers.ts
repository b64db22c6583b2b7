import { isSpurious, type Judgement, type LiveKey, noted, plannedAs, type Verdict } from "../../model/index.js";
import { listOf } from "../../text/words.js";
import type { KubernetesJudgement } from "./kubernetes.js";

// The last form covers the names that `fix` writes.
const TERRAFORM_MANAGER = /^(?:HashiCorp|Terraform|terraform[.-].*)$/;
// Lens sends no name of its own, so the server records its HTTP library.
const PERSON_MANAGER = /^(?:kubectl(?:-.*|\.exe)?|k9s|(?:open|free)?lens(?:[ -].*)?|node-fetch|headlamp|aptakube)$/i;

function liveKeyOf({ change, facts: { live } }: KubernetesJudgement): LiveKey | null {
  return live?.managers.some((manager) => change.family.relay?.test(manager)) ? null : live;
}

/** The live key, unless the verdict is one that live objects cannot change. */
export function weighableKey(judgement: KubernetesJudgement): LiveKey | null {
  const { verdict } = judgement;
  const proven = isSpurious(verdict) && verdict.confidence === "proven";
  return proven || verdict.reprieve || (verdict.classification === "vanished-key" && verdict.confidence !== "unsure")
    ? null
    : liveKeyOf(judgement);
}

/** Who besides this resource has written a key that the plan removes or changes. Null if that is not known. */
export function otherWriters(judgement: KubernetesJudgement): string[] | null {
  const { operation, family, resource } = judgement.change;
  const live = weighableKey(judgement);
  if (operation === "add" || live?.value === undefined || live.managers.length === 0) return null;
  const own = [resource, plannedAs(resource, "before")].map(family.managerOf);
  return live.managers.filter((manager) => !own.includes(manager) && !family.defaultManager?.test(manager));
}

export function isTerraform(manager: string): boolean {
  return TERRAFORM_MANAGER.test(manager);
}

/** Whether the verdict so far is a guess, which the key's writer can overturn. */
export function isGuess({ facts, verdict }: Judgement): boolean {
  const byCircumstance = isSpurious(verdict) && (!facts.known || (facts.known.setByPeople && !facts.known.tracksOwner));
  return verdict.confidence === "unsure" || (Boolean(byCircumstance) && verdict.effect !== "apply-fails");
}

/** A removal that looks like an edit, though a refresh or an apply may have stored another writer's key. */
export function mayBeStored({ change, verdict }: KubernetesJudgement): boolean {
  const { operation, site, family, resource } = change;
  const isPresumed = !isSpurious(verdict) && verdict.confidence === "likely";
  return (
    isPresumed &&
    operation === "remove" &&
    site.state !== "declared-keys" &&
    !family.relay &&
    !family.wasImported(resource)
  );
}

export function arePeople(managers: readonly string[]): boolean {
  return managers.length > 0 && managers.every((manager) => PERSON_MANAGER.test(manager));
}

export function withOwners(judgement: KubernetesJudgement): Verdict {
  const { managers = [], ofWholeList } = liveKeyOf(judgement) ?? {};
  if (managers.length === 0) return judgement.verdict;
  const owned = ofWholeList ? "the list that holds the key" : "the key";
  const owners = `field manager${managers.length > 1 ? "s" : ""} ${listOf(managers)}`;
  const others = ofWholeList || judgement.facts.known ? [] : managers.filter((manager) => !isTerraform(manager));
  const writer = judgement.verdict.writer ?? (listOf(others) || undefined);
  return { ...noted(judgement.verdict, `In the cluster, ${owned} belongs to the ${owners}.`), managers, writer };
}
