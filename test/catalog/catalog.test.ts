import { expect, test } from "vitest";
import { BUILT_IN_ENTRIES as entries } from "../../src/catalog/catalog.js";
import { findingsOf, planOf, typed, update } from "../support/plans.js";

const removal = (type: string, map: string, key: string, value = "x") =>
  update(`${type}.web`, typed({ [map]: { [key]: value } }), typed({ [map]: {} }));

test("every entry has a place and a source, and stands once", () => {
  expect(entries.filter(({ kinds, types, source }) => !(kinds || types) || !source?.startsWith("https://"))).toEqual(
    [],
  );
  expect(new Set(entries.map(({ key, map }) => `${map} ${key}`)).size).toBe(entries.length);
});

test("a generic name or a whole domain never counts by name alone", () => {
  const generic = entries.filter(({ key }) =>
    /^(managed-by|commit-sha|job-name|controller-uid)$|\.(com|io)\/\*$/.test(key),
  );
  expect(generic.length).toBeGreaterThan(3);
  expect(generic.filter(({ setByPeople }) => !setByPeople)).toEqual([]);
});

test.each([
  ["kubernetes_secret", "annotations", "cert-manager.io/certificate-name", true],
  ["kubernetes_secret", "labels", "cert-manager.io/certificate-name", false],
  ["kubernetes_ingress_v1", "annotations", "cert-manager.io/certificate-name", false],
  ["kubernetes_secret", "annotations", "cert-manager.io/common-name", false],
  ["kubernetes_namespace", "labels", "team.tree.hnc.x-k8s.io/depth", true],
  ["kubernetes_daemonset", "annotations", "field.cattle.io/publicEndpoints", true],
  ["kubernetes_role_binding_v1", "annotations", "meta.helm.sh/release-name", true],
  ["hcloud_server", "annotations", "meta.helm.sh/release-name", false],
  ["google_cloud_run_service", "labels", "commit-sha", false],
  ["grafana_apps_dashboard_dashboard_v1beta1", "annotations", "grafana.app/updatedBy", true],
])("on %s, removing the %s key %s fails: %s", async (type, map, key, fails) => {
  expect(await findingsOf(planOf([removal(type, map, key)]))).toMatchObject([{ fails }]);
});

test.each([
  ['{"ingress": true}', "likely"],
  ['{"exposed_ports":{}}', "unsure"],
])("an outside write of the NEG annotation %s is %s", async (value, confidence) => {
  const change = removal("kubernetes_service", "annotations", "cloud.google.com/neg", value);
  const drift = update(change.address, change.change.after, change.change.before);
  expect(await findingsOf(planOf([change], { resource_drift: [drift] }))).toMatchObject([{ confidence }]);
});

test.each([
  [{}, false],
  [{ "openshift.io/sa.scc.uid-range": "1000/10" }, true],
])("an overwritten pod security label is the server's only on OpenShift (%j)", async (annotations, fails) => {
  const level = (value: string) => typed({ annotations, labels: { "pod-security.kubernetes.io/warn": value } });
  const [change, drift] = [
    ["privileged", "baseline"],
    ["baseline", "privileged"],
  ].map(([before, after]) => update("kubernetes_namespace.web", level(before), level(after)));
  expect(await findingsOf(planOf([change], { resource_drift: [drift] }))).toMatchObject([{ fails }]);
});
