import type { ClusterObject, Entry, KeyChange, MapSite, Path, Resource } from "../../model/index.js";
import { currentText, renderPath, textAt } from "../../model/index.js";
import { KUBERNETES_RULES, kubernetes } from "../kubernetes/family.js";
import { declaredAt, type KubernetesFamily, objectNamedBy, siteOn } from "../kubernetes/kubernetes.js";
import { sharedFieldManager } from "./shared-field-manager.js";

const MAPS = ["labels", "annotations", "template_annotations"];

function objectOf(resource: Resource): ClusterObject | null {
  return objectNamedBy(
    resource.diff.at(["metadata", 0]),
    currentText(resource, ["api_version"]),
    currentText(resource, ["kind"]),
  );
}

function objectPathOf(path: Path): Path {
  return path[0] === "template_annotations" ? ["spec", "template", "metadata", "annotations"] : ["metadata", ...path];
}

/** `kubernetes_labels` and `kubernetes_annotations`, which set some keys of an object that something else owns. */
export const kubernetesPatch = {
  ...kubernetes,
  types: /^kubernetes_(?:labels|annotations)$/,
  rules: [sharedFieldManager, ...KUBERNETES_RULES],
  describe: (resource: Resource, path: Path): Partial<MapSite> => ({
    ...siteOn(objectOf(resource), currentText(resource, ["kind"]), objectPathOf(path)),
    state: "declared-keys",
  }),
  managerOf: ({ diff }: Resource): string | undefined =>
    diff.child("field_manager").unknown ? undefined : (textAt(diff.after, ["field_manager"]) ?? "Terraform"),
  claimedObject: (resource: Resource): string | null => siteOn(objectOf(resource), undefined, null).objectId ?? null,
  declarationOf(resource: Resource, { site, key }: KeyChange): Entry | null {
    const map = MAPS.find((name) => renderPath(objectPathOf([name])) === renderPath(site.objectPath ?? []));
    return map ? declaredAt(resource, [map, key]) : null;
  },
} satisfies KubernetesFamily;
