import { inRootMetadata, type KeyChange } from "../changes/key-change.js";
import { memoize } from "../model/collections.js";
import type { Path, Step } from "../model/json.js";
import type { Resource } from "../plan/resource.js";
import { pascalCase } from "../text/words.js";
import { objectNamedBy, type Provider, plain } from "./provider.js";

const KINDS_BY_API_VERSION: Record<string, string> = {
  v1: `Namespace Service ServiceAccount ConfigMap Secret Pod Endpoints LimitRange PersistentVolume
    PersistentVolumeClaim ReplicationController ResourceQuota`,
  "apps/v1": "Deployment DaemonSet StatefulSet",
  "batch/v1": "Job CronJob",
  "autoscaling/v1": "HorizontalPodAutoscaler",
  "policy/v1": "PodDisruptionBudget",
  "policy/v1beta1": "PodSecurityPolicy",
  "admissionregistration.k8s.io/v1":
    "MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy",
  "apiregistration.k8s.io/v1": "APIService",
  "certificates.k8s.io/v1": "CertificateSigningRequest",
  "discovery.k8s.io/v1": "EndpointSlice",
  "networking.k8s.io/v1": "Ingress IngressClass NetworkPolicy",
  "node.k8s.io/v1": "RuntimeClass",
  "rbac.authorization.k8s.io/v1": "Role RoleBinding ClusterRole ClusterRoleBinding",
  "scheduling.k8s.io/v1": "PriorityClass",
  "storage.k8s.io/v1": "StorageClass CSIDriver",
};

/** Blocks of a `spec` that stand for a list in the object. Every other block is a list of one only in Terraform. */
const LIST_BLOCKS: ReadonlySet<Step | undefined> = new Set(["volume_claim_template", "volume"]);

/** Flags that the provider defaults and an import cannot set, so they leave null in the first plan after it. */
const DEFAULTED_FLAGS: Record<string, string | undefined> = {
  Namespace: "wait_for_default_service_account",
  Secret: "wait_for_service_account_token",
  Service: "wait_for_load_balancer",
  Deployment: "wait_for_rollout",
  DaemonSet: "wait_for_rollout",
  StatefulSet: "wait_for_rollout",
  Job: "wait_for_completion",
};

const apiTypeOf = memoize((type: string): { apiVersion: string; kind: string } | null => {
  const wanted = type.replace(/^kubernetes_(?:default_)?|_v\d+(?:(?:alpha|beta)\d+)?$|_/g, "");
  for (const [apiVersion, kinds] of Object.entries(KINDS_BY_API_VERSION)) {
    const kind = kinds.split(/\s+/).find((name) => name.toLowerCase() === wanted);
    if (kind) return { apiVersion, kind };
  }
  return null;
});

function kindOf({ type }: Resource): string | null {
  return apiTypeOf(type)?.kind ?? null;
}

export function hostOf(key: string): string {
  return key.split("/", 1)[0] ?? "";
}

/** The provider's test for an internal key. It has no dot boundary, so it hides `mykubernetes.io/x` too. */
export function isInternalKey(key: string): boolean {
  const host = hostOf(key);
  if (host === "app.kubernetes.io" || host === "service.beta.kubernetes.io") return false;
  return host.endsWith("kubernetes.io") || key.includes("deprecated.daemonset.template.generation");
}

/** Whether the provider's filter runs on this map: its internal keys, `ignore_labels` and `ignore_annotations`. */
export function isFiltered(change: KeyChange): boolean {
  const { provider, resource } = change;
  return provider.style === "typed" && inRootMetadata(change) && kindOf(resource) !== "ValidatingAdmissionPolicy";
}

const camelCase = memoize((name: string): string => name.slice(0, 1) + pascalCase(name).slice(1));

export function blockPathInObject(path: Path): Path {
  const isList = (index: number): boolean => LIST_BLOCKS.has(path[index]) && path[index - 2] === "spec";
  return path.flatMap((step, index): Step[] => {
    if (typeof step === "number") return isList(index - 1) ? [step] : [];
    return [camelCase(step) + (isList(index) ? "s" : "")];
  });
}

/** The resources of hashicorp/kubernetes that have a schema of their own, such as `kubernetes_service_v1`. */
export const kubernetesTyped: Provider = {
  ...plain,
  style: "typed",
  kindOf,
  objectOf: (resource) => {
    const metadata = resource.diff.child("metadata");
    const block = Array.isArray(metadata.before ?? metadata.after) ? metadata.child(0) : metadata;
    return objectNamedBy(block, apiTypeOf(resource.type)?.apiVersion, kindOf(resource));
  },
  objectPathOf: blockPathInObject,
  hides: (change) => isFiltered(change) && isInternalKey(change.key),
  wasImported: (resource) => {
    const flag = DEFAULTED_FLAGS[kindOf(resource) ?? ""];
    const { before, after } = resource.diff.child(flag ?? "");
    return resource.importing || (before === null && typeof after === "boolean");
  },
};
