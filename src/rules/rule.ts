import type { CatalogEntry } from "../catalog/entry.js";
import type { KeyChange } from "../changes/key-change.js";
import type { Classification, Confidence, Effect, Fix, RuleId, ServerKey } from "../model/report.js";
import type { Resource } from "../plan/resource.js";
import type { IgnoreMatch } from "../providers/ignore-settings.js";

/** Why a change passes the gate whatever its class, and whatever more evidence says. */
export type Reprieve = "stale" | "rides-along" | "holds-cure" | "import-copy";

export interface Verdict {
  rule: RuleId;
  classification: Classification;
  confidence: Confidence;
  effect: Effect;
  /** Sentences. They name keys, addresses and managers, and never values. */
  evidence: string[];
  fix: Fix | null;
  reprieve?: Reprieve;
  managers?: string[];
  configEntry?: ServerKey;
}

/** What the rest of the plan and the team's settings say of one change. */
export interface Facts {
  /** The catalog's entry, if it expects this key in this place. */
  known: CatalogEntry | null;
  listedAsIntentional: boolean;
  ignoreMatch: IgnoreMatch;
  /** Other resources that declare keys on the same object. */
  neighbours: readonly Resource[];
  inDownloadedModule: boolean;
}

/** Null passes the change on to the next rule. */
export type Rule = (change: KeyChange, facts: Facts) => Verdict | null;

export interface Judgement {
  change: KeyChange;
  facts: Facts;
  verdict: Verdict;
}

export function intentional(evidence: string, details: Partial<Verdict> = {}): Verdict {
  return {
    rule: "configuration-edit",
    classification: "intentional",
    confidence: "likely",
    effect: "takes-effect",
    evidence: [evidence],
    fix: null,
    ...details,
  };
}

export function isSpurious({ classification }: { classification: Classification }): boolean {
  return classification !== "intentional";
}
