import type { KeyChange } from "../changes/key-change.js";
import { type Entry, entryOf } from "../families/plain/key-maps.js";
import { append, lazy } from "../model/collections.js";
import { type Path, renderPath } from "../model/json.js";
import type { Plan } from "../plan/plan.js";
import type { Resource } from "../plan/resource.js";
import { objectKey } from "./provider.js";
import { providerOf } from "./providers.js";

const PATCH_MAPS = ["labels", "annotations", "template_annotations"];

/** Finds the other resources in a plan that declare keys on the same Kubernetes object. */
export function neighboursIn(plan: Plan): (change: KeyChange) => Resource[] {
  // Only these two styles show what is declared. Any other may carry a key over from state.
  const byObject = lazy(() => {
    const index = new Map<string, Resource[]>();
    for (const resource of plan.resources) {
      const provider = providerOf(resource);
      const declares = provider.style === "patch" || provider.style === "manifest";
      const object = declares && resource.managed && resource.diff.after != null && provider.objectOf(resource);
      if (object) append(index, objectKey(object), resource);
    }
    return index;
  });
  // Two blocks of one provider usually stand for two clusters, where the same name is another object.
  const sameCluster = (a: Resource, b: Resource): boolean => {
    const [first, second] = [a, b].map((resource) => plan.configuration.providerOf(resource.address));
    return first?.name !== second?.name || first?.key === second?.key;
  };
  return ({ object, resource }) =>
    (object && byObject().size > 0 ? (byObject().get(objectKey(object)) ?? []) : []).filter(
      (other) => other.address !== resource.address && sameCluster(resource, other),
    );
}

/** How a neighbour declares the key of this change, if it does. */
export function declarationIn(neighbour: Resource, { objectPath, key }: KeyChange): Entry | null {
  if (!objectPath) return null;
  const provider = providerOf(neighbour);
  const holds = (name: string): boolean => renderPath(provider.objectPathOf([name]) ?? []) === renderPath(objectPath);
  const map: Path = provider.style === "manifest" ? ["manifest", ...objectPath] : PATCH_MAPS.filter(holds);
  const entry = map.length > 0 ? entryOf(neighbour.diff.at([...map, key])) : null;
  return typeof entry?.after === "string" ? entry : null;
}
