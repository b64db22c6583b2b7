import { POD_TEMPLATE } from "../catalog/entry.js";
import { type Entry, UNKNOWN } from "../families/plain/key-maps.js";
import type { Path } from "../model/json.js";
import type { Resource } from "../plan/resource.js";
import type { KubernetesObject, Provider } from "../providers/provider.js";

/** A changed key as its provider reads it, with mirrors counted once. */
export interface ProviderChange extends Entry {
  path: Path;
  key: string;
  /** Every attribute of the resource that holds this map. */
  attributes: Path[];
  /** What `resource_drift` shows happening to the key outside Terraform. */
  outside: "written" | "deleted" | null;
  blockRemoved?: boolean;
  blockList?: boolean;
  /** State has no keys in this map. */
  mapWasEmpty?: boolean;
  /** `kubernetes_manifest`: the key in `manifest` and in `object`. */
  manifest?: { declared: Entry; stored: Entry; storedMapUnknown: boolean };
  /** Google's mirrors: the live value, whether Terraform managed the key, and whether the live value changes. */
  effective?: { value: string | undefined; wasManaged: boolean; unchanged: boolean };
}

export interface KeyChange extends ProviderChange {
  resource: Resource;
  provider: Provider;
  operation: "add" | "update" | "remove";
  /** `path` as the report shows it. */
  pathText: string;
  /** `path` in HCL: one spelling, or several where a step may be an attribute or a key. */
  spellings: string[];
  object: KubernetesObject | null;
  /** The map's place in the Kubernetes object, if the resource stands for one. */
  objectPath: Path | null;
}

export function operationOf({ before, after }: Entry): KeyChange["operation"] {
  return after == null ? "remove" : before == null ? "add" : "update";
}

export function identityOf(change: KeyChange): string {
  return JSON.stringify([change.resource.address, change.pathText, change.key]);
}

export function isKnown(change: KeyChange): boolean {
  return change.after !== UNKNOWN;
}

export function inRootMetadata({ objectPath }: KeyChange): boolean {
  return objectPath?.length === 2 && objectPath[0] === "metadata";
}

export function inPodTemplate({ objectPath }: KeyChange): boolean {
  return objectPath?.at(-3) === "template" && objectPath.at(-2) === "metadata";
}

/** What the catalog calls the place of this map. */
export function catalogKindOf(change: KeyChange): string | null {
  if (inRootMetadata(change)) return change.provider.kindOf(change.resource);
  return inPodTemplate(change) ? POD_TEMPLATE : null;
}
