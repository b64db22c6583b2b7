import { memoize } from "../model/collections.js";
import { glob, globSet } from "../text/glob.js";
import { ANY_OBJECT, type CatalogEntry, type MapKind, POD_TEMPLATE } from "./entry.js";
import { delivery } from "./vendors/delivery.js";
import { google } from "./vendors/google.js";
import { kubernetes } from "./vendors/kubernetes.js";
import { networking } from "./vendors/networking.js";
import { openshift } from "./vendors/openshift.js";
import { operators } from "./vendors/operators.js";
import { otherClouds } from "./vendors/other-clouds.js";
import { rancher } from "./vendors/rancher.js";

/** Where a key was found. */
export interface Sighting {
  key: string;
  map: MapKind;
  type: string;
  /** The Kubernetes kind whose own metadata holds the key, or `POD_TEMPLATE`. */
  kind: string | null;
  value: string | undefined;
  hasAnnotation(key: string): boolean;
}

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

  find(sighting: Sighting): CatalogEntry | null {
    return this.named(sighting.key).find((entry) => expects(entry, sighting)) ?? null;
  }
}

function expects(entry: CatalogEntry, sighting: Sighting): boolean {
  if (entry.map && entry.map !== sighting.map) return false;
  if (entry.value !== undefined && entry.value !== sighting.value?.replace(/\s/g, "")) return false;
  if (entry.onlyBeside && !sighting.hasAnnotation(entry.onlyBeside)) return false;
  if (!entry.kinds && !entry.types) return true;
  const { kind, type } = sighting;
  const onObject = kind !== null && kind !== POD_TEMPLATE;
  const byKind = entry.kinds?.some((wanted) => wanted === kind || (wanted === ANY_OBJECT && onObject));
  return byKind || (entry.types?.some((wanted) => matcherOf(wanted)(type)) ?? false);
}
