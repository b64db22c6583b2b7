import type { Configuration } from "./configuration.js";
import type { Cure } from "./cure.js";
import type { Path } from "./json.js";
import type { Entry, KeyChange, MapSite } from "./key-change.js";
import type { Resource } from "./resource.js";
import type { Facts, Judgement, Rule, Verdict } from "./rule.js";

/** One resource that a family is asked to read. */
export interface Reading<Own extends Family = Family> {
  resource: Resource;
  family: Own;
  configuration: Configuration;
  /** The keys of a map whose values the sources compute anew in each plan. */
  volatileKeysOf(site: MapSite): string[];
}

/** What tfchurn knows of the resource types that treat their maps alike. Each family starts from `plain`. */
export interface Family<Change extends KeyChange = KeyChange> {
  /** A resource type starts with its provider's type, whichever registry, mirror or fork the provider came from. */
  types: RegExp;
  /** They run before the rules that hold for any provider. */
  rules: readonly Rule<Change>[];
  /** Attributes that decide how a change is applied. A new value may be the very cure. */
  applySettings: readonly string[];
  /** The setting in the provider's block that names the cluster's context. */
  contextSetting?: string;
  changesOf(reading: Reading<Change["family"]>): Change[];
  /** Whatever differs from a plain map, for the map at this path. */
  describe(resource: Resource, path: Path): Partial<MapSite>;
  /** An import block, or the traces that `terraform import` leaves. */
  wasImported(resource: Resource): boolean;
  /** The cure for a key that something else writes. */
  leaveToWriter(change: Change, facts: Facts): Cure;
  /** The last word on a verdict, once all evidence is weighed. */
  amend(judgement: Judgement<Change>): Verdict;
  /** The object whose keys a resource declares, if its plan tells declared keys from others. */
  claimedObject?(resource: Resource): string | null;
  /** How such a resource declares the key of another's change. */
  declarationOf?(resource: Resource, change: KeyChange): Entry | null;
  /** The attribute in which any change restarts pods. */
  podTemplateOf?(resource: Resource): Path | null;
  /** What `explain` should say of a key under this family. */
  noteOn?(key: string): string | null;
}
