import { check } from "../../src/index.js";

export const NAME_LABEL = "kubernetes.io/metadata.name";
export const NEG_STATUS = "cloud.google.com/neg-status";

export function update(
  address: string,
  before,
  after,
  { change = {}, ...entry } = {} as Record<string, object | string>,
) {
  const type = address
    .replace(/\[.*?\]/g, "")
    .split(".")
    .at(-2);
  const mode = /(^|\.)data\./.test(address) ? "data" : "managed";
  return { address, type, mode, ...entry, change: { actions: ["update"], before, after, ...(change as object) } };
}

export function planOf(changes, rest = {}) {
  return { format_version: "1.2", resource_changes: changes, ...rest };
}

/** The attributes of a typed kubernetes resource. */
export function typed(maps, name = "web") {
  return { metadata: [{ name, namespace: "shop", ...maps }] };
}

/** A rancher2 namespace that plans to remove its name label. */
export function churningNamespace(address = "rancher2_namespace.this", name = "shop") {
  return update(address, { name, labels: { [NAME_LABEL]: name, team: "a" } }, { name, labels: { team: "a" } });
}

/** A service that plans to remove a controller's annotation. */
export function churningService(address = "kubernetes_service_v1.web") {
  return update(address, typed({ annotations: { [NEG_STATUS]: "{}" } }), typed({ annotations: {} }));
}

/** A manifest whose map at `spec.labels` goes from values to nulls. */
export function nulledManifest(keys = ["gone"], address = "kubernetes_manifest.this") {
  const body = (value) => ({ spec: { labels: Object.fromEntries(keys.map((key) => [key, value])) } });
  return update(address, { manifest: body("x"), object: body("x") }, { manifest: body(null), object: body("x") });
}

/** A manifest whose `object` has a key at `spec.labels` that it never declared. */
export function foreignKeyManifest(address = "kubernetes_manifest.this") {
  const body = (labels) => ({ spec: { labels } });
  const manifest = body({ team: "a" });
  return update(address, { manifest, object: body({ team: "a", foreign: "x" }) }, { manifest, object: manifest });
}

export async function findingsOf(plan, options = {}) {
  return (await check(plan, options)).plans[0].findings;
}

/** A Helm release whose deployment's labels go from one map to another in what the chart renders. */
export function release(
  from,
  to,
  { before = {}, after = {}, kind = "Deployment", ...rest } = {} as Record<string, object | string>,
) {
  const side = (labels, more) => ({
    chart: "web",
    repository: "https://charts.example.com",
    manifest: JSON.stringify({ id: { apiVersion: "apps/v1", kind, metadata: { name: "web", labels } } }),
    ...more,
  });
  return update("helm_release.web", side(from, before), side(to, after), rest);
}
