import type { CatalogEntry } from "./catalog-entry.js";
import type { Configuration } from "./configuration.js";
import type { Cure } from "./cure.js";
import type { Family } from "./family.js";
import type { Entry, KeyChange } from "./key-change.js";
import type { Classification, Confidence, Effect, Location, ServerKey } from "./report.js";
import type { Resource } from "./resource.js";

/** Why a change passes the gate whatever its class, and whatever more evidence says. */
export type Reprieve = "stale" | "rides-along" | "holds-cure" | "import-copy";

export interface Verdict {
  rule: string;
  classification: Classification;
  confidence: Confidence;
  effect: Effect;
  /** Sentences. They name keys, addresses and managers, and never values. */
  evidence: string[];
  cure: Cure | null;
  reprieve?: Reprieve;
  /** Nothing but the key's name speaks against it, so it may be the author's own deletion. */
  byName?: boolean;
  /** The author made it differ in every plan. */
  volatile?: boolean;
  /** Who writes the key. It reads as the start of a sentence. */
  writer?: string | undefined;
  managers?: string[];
  configEntry?: ServerKey;
}

/** One key on a live object. */
export interface LiveKey {
  value: string | undefined;
  managers: string[];
  /** They own the atomic list around the key, which says little about the key itself. */
  ofWholeList: boolean;
  /** The object records its field managers, so a key without one has none. */
  tracked: boolean;
}

/** Where the configuration declares a key. */
export interface WrittenKey {
  location: Location;
  /** In YAML or JSON that the configuration decodes. */
  inDocument: boolean;
  /** The call that gives it another value in every plan. */
  volatile: { name: string; location: Location } | null;
}

/**
 * What a change looks like beside the commit that was last applied. `edited`: the author made it. `declared-alike`:
 * both sides declare the planned value. The other two: neither side declares the key, and an earlier commit may have.
 */
export type History = "edited" | "declared-alike" | "never-declared" | "once-declared";

/** What the rest of the plan, the team's settings and the evidence say of one change. */
export interface Facts {
  configuration: Configuration;
  /** The catalog's entry, if it expects this key in this place. */
  known: CatalogEntry | null;
  listedAsIntentional: boolean;
  /** The other resources that manage keys of the same object, and this key if they declare it. */
  neighbours: readonly { resource: Resource; family: Family; declared: Entry | null }[];
  /** A resource that declared this key on the same object, and that this plan destroys. */
  formerOwner(): Resource | null;
  written(): WrittenKey | null;
  /** The user named the last applied commit. Otherwise `history` sees only uncommitted edits, and runs git to do so. */
  baseGiven: boolean;
  history(): History | null;
  live: LiveKey | null;
  /** The plan that was last applied held the same change. */
  repeats: boolean;
}

export interface Judgement<Change extends KeyChange = KeyChange> {
  change: Change;
  facts: Facts;
  verdict: Verdict;
}

/** A rule's verdict, which has the rule's own id and class unless it says otherwise. */
export type Ruling = Omit<Verdict, "rule" | "classification"> & Partial<Verdict>;

/** In the order in which they are weighed. */
export const EVIDENCE_KINDS = ["plan", "base", "live", "applied"] as const;

export interface Rule<Change extends KeyChange = KeyChange, Id extends string = string> {
  id: Id;
  classification: Classification;
  /** Among the rules that weigh one kind of evidence, the first to give a ruling wins. */
  weighs: (typeof EVIDENCE_KINDS)[number];
  /** For `explain`, SARIF and the manual. Code stands in backticks. */
  docs: { title: string; why: string; fix: string };
  /** Sees the verdict so far. Null passes the change on. */
  check(judgement: Judgement<Change>): Ruling | null;
}

export function defineRule<const Id extends string, Change extends KeyChange = KeyChange>(
  rule: Omit<Rule<Change, Id>, "weighs"> & Partial<Pick<Rule, "weighs">>,
): Rule<Change, Id> {
  return { weighs: "plan", ...rule };
}

export function intentional(evidence: string, details: Partial<Verdict> = {}): Verdict {
  return {
    rule: "configuration-edit",
    classification: "intentional",
    confidence: "likely",
    effect: "takes-effect",
    evidence: [evidence],
    cure: null,
    ...details,
  };
}

export function isSpurious({ classification }: { classification: Classification }): boolean {
  return classification !== "intentional";
}

export function noted(verdict: Verdict, sentence: string): Verdict {
  return { ...verdict, evidence: [...verdict.evidence, sentence] };
}

export function reprieved(verdict: Verdict, reprieve: Reprieve, reason: string): Verdict {
  return {
    ...noted(verdict, reason),
    reprieve,
    effect: verdict.effect === "recurs" ? "no-op" : verdict.effect,
    cure: null,
  };
}
