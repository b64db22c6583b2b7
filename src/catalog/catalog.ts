import type { CatalogEntry } from "../model/catalog-entry.js";
import { memoize } from "../model/collections.js";
import type { Path } from "../model/json.js";
import { at } from "../model/json.js";
import type { KeyChange } from "../model/key-change.js";
import { glob, globSet } from "../text/glob.js";
import { ANY_OBJECT, POD_TEMPLATE } from "./entry.js";
import { delivery } from "./vendors/delivery.js";
import { google } from "./vendors/google.js";
import { kubernetes } from "./vendors/kubernetes.js";
import { networking } from "./vendors/networking.js";
import { openshift } from "./vendors/openshift.js";
import { operators } from "./vendors/operators.js";
import { otherClouds } from "./vendors/other-clouds.js";
import { rancher } from "./vendors/rancher.js";

const GROUPS = [kubernetes, google, otherClouds, rancher, openshift, delivery, networking, operators].flat();

/** The built-in entries whose name or glob passes a test. */
export function builtInEntries(accepts: (pattern: string) => boolean): CatalogEntry[] {
  const entries: CatalogEntry[] = [];
  for (const group of GROUPS) {
    for (const key of group.keys) {
      if (accepts(typeof key === "string" ? key : key.key))
        entries.push({ ...group, ...(typeof key === "string" ? { key } : key) });
    }
  }
  return entries;
}

const matcherOf = memoize(glob);

// A glob's literal parts rule out most keys without compiling it.
function covers(pattern: string, key: string): boolean {
  if (!pattern.includes("*")) return pattern === key;
  return pattern.split("*").every((part) => key.includes(part)) && matcherOf(pattern)(key);
}

export class Catalog {
  private readonly teamEntriesFor: (key: string) => CatalogEntry[];

  constructor(teamEntries: readonly CatalogEntry[]) {
    this.teamEntriesFor = globSet(teamEntries, ({ key }) => key);
  }

  /** Every entry for a name, wherever it applies. The team's come first, and a name stands before its glob. */
  readonly named = memoize((key: string): CatalogEntry[] => [
    ...this.teamEntriesFor(key),
    ...builtInEntries((pattern) => covers(pattern, key)),
  ]);

  /** The entry that expects a changed key in its place. */
  find(change: KeyChange): CatalogEntry | null {
    return this.named(change.key).find((entry) => expects(entry, change)) ?? null;
  }
}

function expects(
  { map, value, onlyBeside, kinds, types }: CatalogEntry,
  { resource, site, before }: KeyChange,
): boolean {
  if (map && map !== site.kind) return false;
  if (value !== undefined && value !== before?.replace(/\s/g, "")) return false;
  const isBeside = (path: Path): boolean =>
    at(resource.diff.before, [...path.slice(0, -1), "annotations", onlyBeside ?? ""]) != null;
  if (onlyBeside && !site.attributes.some(isBeside)) return false;
  if (!kinds && !types) return true;
  const onObject = site.place !== null && site.place !== POD_TEMPLATE;
  const byKind = kinds?.some((wanted) => wanted === site.place || (wanted === ANY_OBJECT && onObject));
  return byKind || (types?.some((wanted) => matcherOf(wanted)(resource.type)) ?? false);
}

/** Tools copy the whole object into these annotations, a Secret's data included. */
export const OBJECT_COPIES: ReadonlySet<string> = new Set([
  "kubectl.kubernetes.io/last-applied-configuration",
  "kapp.k14s.io/original",
  "objectset.rio.cattle.io/applied",
  "banzaicloud.com/last-applied",
]);
