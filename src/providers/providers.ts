import { memoize } from "../model/collections.js";
import type { Resource } from "../plan/resource.js";
import { argocd } from "./argocd.js";
import { google } from "./google.js";
import { kubectl } from "./kubectl.js";
import { kubernetesManifest } from "./kubernetes-manifest.js";
import { kubernetesPatch } from "./kubernetes-patch.js";
import { kubernetesTyped } from "./kubernetes-typed.js";
import { type Provider, plain } from "./provider.js";
import { rancher2 } from "./rancher2.js";

// A resource type starts with its provider's type, whichever registry, mirror or fork the provider came from.
const BY_TYPE: readonly [RegExp, Provider][] = [
  [/^kubernetes_manifest$/, kubernetesManifest],
  [/^kubernetes_(?:labels|annotations)$/, kubernetesPatch],
  [/^kubernetes_/, kubernetesTyped],
  [/^kubectl_manifest$/, kubectl],
  [/^rancher2_/, rancher2],
  [/^google_/, google],
  [/^argocd_/, argocd],
];

const providerOfType = memoize(
  (type: string): Provider => BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? plain,
);

export function providerOf({ type }: Resource): Provider {
  return providerOfType(type);
}
