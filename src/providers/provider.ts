import type { KeyChange, ProviderChange } from "../changes/key-change.js";
import { plainChanges } from "../changes/plain-changes.js";
import { spellingsOf } from "../families/plain/spellings.js";
import type { Configuration } from "../model/configuration.js";
import type { Diff } from "../model/diff.js";
import { type Path, textAt } from "../model/json.js";
import type { Resource } from "../plan/resource.js";

export interface KubernetesObject {
  apiVersion: string;
  kind: string;
  /** Empty if the plan gives none. */
  namespace: string;
  name: string;
  uid: string | null;
  /** Its name or namespace must not be shown. */
  sensitive: boolean;
}

/** What tfchurn knows of how a family of resource types treats its maps. */
export interface Provider {
  /** `patch` is `kubernetes_labels` and `kubernetes_annotations`; `yaml` is `kubectl_manifest`. */
  style: "plain" | "typed" | "manifest" | "patch" | "yaml";
  withholdsValues: boolean;
  /** The field managers of a server that writes on everyone's behalf, Terraform's included. They say nothing. */
  relay: RegExp | null;
  changesOf(resource: Resource): ProviderChange[];
  kindOf(resource: Resource): string | null;
  /** The object to look for among live objects. */
  objectOf(resource: Resource): KubernetesObject | null;
  /** A map's path in the resource, as a path in the Kubernetes object. */
  objectPathOf(path: Path): Path | null;
  spellingsOf(resource: Resource, path: Path, configuration: Configuration): string[];
  /** Whether the provider drops this key on read unless state has it. */
  hides(change: KeyChange): boolean;
  /** Whether state holds only keys that the configuration once declared. */
  readsOnlyOwnKeys(change: KeyChange): boolean;
  /** An import block, or the traces that `terraform import` leaves. */
  wasImported(resource: Resource): boolean;
  /** The field manager that the configuration chooses. */
  fieldManagerOf(resource: Resource): string | undefined;
}

/** Any provider that tfchurn has no particular knowledge of. The others start from this one. */
export const plain: Provider = {
  style: "plain",
  withholdsValues: false,
  relay: null,
  changesOf: plainChanges,
  kindOf: () => null,
  objectOf: () => null,
  objectPathOf: () => null,
  spellingsOf: ({ address, diff }, path, configuration) =>
    spellingsOf(diff.before, path, {
      attributeName: /^[a-z_][a-z\d_]*$/,
      hasAttributes: (parent) => configuration.isNestedBlock(address, parent),
    }),
  hides: () => false,
  readsOnlyOwnKeys: () => false,
  wasImported: (resource) => resource.importing,
  fieldManagerOf: () => undefined,
};

/** The object that a block with `name`, `namespace` and `uid` names. */
export function objectNamedBy(metadata: Diff, apiVersion?: string, kind?: string | null): KubernetesObject | null {
  const current = metadata.before ?? metadata.after;
  const name = textAt(current, ["name"]);
  if (!apiVersion || !kind || !name) return null;
  return {
    apiVersion,
    kind,
    name,
    namespace: textAt(current, ["namespace"]) ?? "",
    uid: textAt(current, ["uid"]) || null,
    sensitive: metadata.child("name").sensitive || metadata.child("namespace").sensitive,
  };
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

/** The same for every version of one object. Without a namespace, an object is in `default` or in none. */
export function objectKey({ apiVersion, kind, namespace, name }: Omit<KubernetesObject, "uid" | "sensitive">): string {
  return JSON.stringify([groupOf(apiVersion), kind, namespace || "default", name]);
}
