import type { ProviderChange } from "../changes/key-change.js";
import { changesInPlace, outsideChange } from "../changes/plain-changes.js";
import { type Entry, entriesOf, findMaps, keysUnknown, type LabelMap, UNKNOWN } from "../families/plain/key-maps.js";
import { type Naming, spellingsOf } from "../families/plain/spellings.js";
import { Diff } from "../model/diff.js";
import { at, isContainer, renderPath, textAt, textsAt } from "../model/json.js";
import { currentText, type Resource } from "../plan/resource.js";
import { objectNamedBy, type Provider, plain } from "./provider.js";

export const DEFAULT_COMPUTED_FIELDS: readonly string[] = ["metadata.annotations", "metadata.labels"];

const OBJECT_NAMING: Naming = {
  attributeName: /^[a-z][a-zA-Z\d]*$/,
  hasAttributes: (path) => /^(?:spec|metadata|template)$|(?:Spec|Template)$/.test(String(path.at(-1))),
};

export function computedFieldsOf({ diff }: Resource): readonly string[] {
  return at(diff.after, ["computed_fields"]) == null
    ? DEFAULT_COMPUTED_FIELDS
    : textsAt(diff.after, ["computed_fields"]);
}

export function forcesConflicts({ diff }: Resource): boolean {
  return at(diff.after, ["field_manager", 0, "force_conflicts"]) === true;
}

function wasImported({ diff }: Resource): boolean {
  return at(diff.before, ["manifest"]) == null && at(diff.before, ["object"]) != null;
}

function identityText(resource: Resource, name: string): string | undefined {
  return currentText(resource, ["manifest", name]) ?? currentText(resource, ["object", name]);
}

function holdsNull(value: unknown): boolean {
  return isContainer(value) ? Object.values(value).some(holdsNull) : value === null;
}

function changesOf(resource: Resource): ProviderChange[] {
  if (resource.diff.after == null) return [];
  const manifest = resource.diff.child("manifest");
  // A null counts even where nothing changes, since its old value may still be in the cluster.
  const unchanged = holdsNull(manifest.after);
  if (!unchanged && !changesInPlace(resource)) return [];
  const maps = new Map<string, LabelMap>();
  for (const mirror of [resource.diff.child("object"), manifest]) {
    for (const map of findMaps(mirror, { pairByName: false, unchanged })) maps.set(renderPath(map.path), map);
  }
  return [...maps.values()].flatMap((map) => changesInMap(resource, map));
}

function changesInMap(resource: Resource, { path, blockRemoved }: LabelMap): ProviderChange[] {
  const declaredMap = resource.diff.child("manifest").at(path);
  const storedMap = resource.diff.child("object").at(path);
  if (keysUnknown(declaredMap)) return [];
  const storedMapUnknown = keysUnknown(storedMap);
  const [declaredKeys, storedKeys] = [entriesOf(declaredMap), entriesOf(storedMap)];
  const drifted = entriesOf(resource.drift?.child("object").at(path) ?? new Diff(null, null));
  const imported = wasImported(resource);
  const attributes = [
    ["manifest", ...path],
    ["object", ...path],
  ];
  const changes: ProviderChange[] = [];
  for (const key of new Set([...declaredKeys.keys(), ...storedKeys.keys()])) {
    const declared = declaredKeys.get(key) ?? absent(declaredMap, key);
    const stored = storedKeys.get(key) ?? absent(storedMap, key);
    const values = changedValues(resource, declared, stored, storedMapUnknown);
    if (!values) continue;
    // An import has no old manifest, so the value to compare with is the server's.
    if (imported && stored.before != null && stored.before !== values.after) values.before = stored.before;
    const sensitive = declared.sensitive || stored.sensitive || (drifted.get(key)?.sensitive ?? false);
    const outside = outsideChange(drifted.get(key));
    const manifest = { declared, stored, storedMapUnknown };
    changes.push({ path, key, ...values, sensitive, attributes, outside, blockRemoved, manifest });
  }
  return changes;
}

/** A key that this mirror lacks is still unknown or sensitive if the whole map is. */
function absent(map: Diff, key: string): Entry {
  const { unknown, sensitive } = map.child(key);
  return { before: undefined, after: unknown ? UNKNOWN : undefined, sensitive };
}

function changedValues(
  resource: Resource,
  declared: Entry,
  stored: Entry,
  storedMapUnknown: boolean,
): Pick<Entry, "before" | "after"> | null {
  if (declared.after === null) {
    const willBeSent = resource.action !== "no-op" && !storedMapUnknown && stored.after !== undefined;
    const matters = declared.before !== null || stored.before != null || willBeSent;
    return matters ? { before: declared.before ?? stored.before, after: null } : null;
  }
  if (!changesInPlace(resource)) return null;
  if (declared.before !== declared.after) {
    return { before: declared.before === null ? stored.before : declared.before, after: declared.after };
  }
  // `object` gives null for whatever its schema has and the server lacks.
  if (stored.after === UNKNOWN || (stored.before ?? null) === (stored.after ?? null)) return null;
  return { before: stored.before ?? undefined, after: stored.after ?? undefined };
}

/** `kubernetes_manifest`: `manifest` is what the user declared, and `object` is what the server has. */
export const kubernetesManifest: Provider = {
  ...plain,
  style: "manifest",
  changesOf,
  kindOf: (resource) => identityText(resource, "kind") ?? null,
  objectOf: (resource) =>
    objectNamedBy(
      resource.diff.at(["manifest", "metadata"]),
      identityText(resource, "apiVersion"),
      identityText(resource, "kind"),
    ),
  objectPathOf: (path) => path,
  spellingsOf: ({ diff }, path) => spellingsOf(at(diff.before, ["object"]), path, OBJECT_NAMING),
  wasImported,
  fieldManagerOf: ({ diff }) => textAt(diff.after, ["field_manager", 0, "name"]),
};
