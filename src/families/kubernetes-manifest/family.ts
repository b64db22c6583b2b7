import type { ClusterObject, Entry, KeyChange, MapSite, Path, Resource } from "../../model/index.js";
import { at, currentText, textAt } from "../../model/index.js";
import { KUBERNETES_RULES, kubernetes } from "../kubernetes/family.js";
import { declaredAt, type KubernetesFamily, objectNamedBy, rollsPods, siteOn } from "../kubernetes/kubernetes.js";
import { type Naming, spellingsOf } from "../plain/spellings.js";
import { manifestChanges } from "./changes.js";
import { importManifest } from "./import-manifest.js";
import { manifestCoOwnedKey } from "./manifest-co-owned-key.js";
import { manifestForeignKey } from "./manifest-foreign-key.js";
import { manifestNull } from "./manifest-null.js";
import { manifestUnknownValue } from "./manifest-unknown-value.js";
import { computedFields } from "./ownership.js";

const OBJECT_NAMING: Naming = {
  attributeName: /^[a-z][a-zA-Z\d]*$/,
  hasAttributes: (path) => /^(?:spec|metadata|template)$|(?:Spec|Template)$/.test(String(path.at(-1))),
};

function identityText(resource: Resource, name: string): string | undefined {
  return currentText(resource, ["manifest", name]) ?? currentText(resource, ["object", name]);
}

function objectOf(resource: Resource): ClusterObject | null {
  const [apiVersion, kind] = [identityText(resource, "apiVersion"), identityText(resource, "kind")];
  return objectNamedBy(resource.diff.at(["manifest", "metadata"]), apiVersion, kind);
}

export const kubernetesManifest = {
  ...kubernetes,
  types: /^kubernetes_manifest$/,
  rules: [
    manifestNull,
    manifestUnknownValue,
    importManifest,
    manifestForeignKey,
    manifestCoOwnedKey,
    ...KUBERNETES_RULES,
  ],
  changesOf: manifestChanges,
  describe: (resource: Resource, path: Path): Partial<MapSite> => ({
    ...siteOn(objectOf(resource), identityText(resource, "kind"), path),
    spellings: spellingsOf(at(resource.diff.before, ["object"]), path, OBJECT_NAMING),
    attributes: ["manifest", "object"].map((mirror) => [mirror, ...path]),
    state: "both-apart",
  }),
  leaveToWriter: computedFields,
  wasImported: ({ diff }: Resource): boolean =>
    at(diff.before, ["manifest"]) == null && at(diff.before, ["object"]) != null,
  managerOf: ({ diff }: Resource): string | undefined => textAt(diff.after, ["field_manager", 0, "name"]),
  claimedObject: (resource: Resource): string | null => siteOn(objectOf(resource), undefined, null).objectId ?? null,
  declarationOf: (resource: Resource, { site, key }: KeyChange): Entry | null =>
    site.objectPath && declaredAt(resource, ["manifest", ...site.objectPath, key]),
  podTemplateOf: (resource: Resource): Path | null =>
    rollsPods(identityText(resource, "kind")) ? ["manifest", "spec", "template"] : null,
} satisfies KubernetesFamily;
