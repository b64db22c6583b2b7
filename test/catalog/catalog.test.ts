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
  ["kubernetes_secret", "annotations", "cert-manager.io/ip-sans", true],
  ["kubernetes_secret", "labels", "cert-manager.io/ip-sans", false],
  ["kubernetes_ingress_v1", "annotations", "cert-manager.io/ip-sans", false],
  ["kubernetes_secret", "annotations", "cert-manager.io/common-name", false],
  ["kubernetes_namespace", "labels", "team.tree.hnc.x-k8s.io/depth", true],
  ["kubernetes_daemonset", "annotations", "field.cattle.io/publicEndpoints", true],
  ["kubernetes_role_binding_v1", "annotations", "argocd.argoproj.io/tracking-id", true],
  ["hcloud_server", "annotations", "argocd.argoproj.io/tracking-id", false],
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

// Public Terraform code declares each of these.
test.each([
  ["kubernetes_secret", "annotations", "meta.helm.sh/release-name"],
  ["kubernetes_secret", "annotations", "cert-manager.io/certificate-name"],
  ["kubernetes_namespace", "annotations", "openshift.io/requester"],
  ["kubernetes_namespace", "labels", "argocd.argoproj.io/instance"],
  ["kubernetes_namespace", "labels", "kustomize.toolkit.fluxcd.io/name"],
  ["kubernetes_namespace", "labels", "field.cattle.io/projectId"],
  ["kubernetes_service", "annotations", "loadbalancer.openstack.org/load-balancer-id"],
  ["kubernetes_service", "annotations", "service.beta.kubernetes.io/scw-loadbalancer-id"],
  ["kubernetes_service", "annotations", "metallb.universe.tf/ip-allocated-from-pool"],
  ["google_cloud_run_service", "annotations", "client.knative.dev/user-image"],
  ["google_cloud_run_service", "annotations", "run.googleapis.com/client-version"],
])("on %s, removing the %s key %s fails only with drift", async (type, map, key) => {
  const change = removal(type, map, key);
  const resource_drift = [update(change.address, change.change.after, change.change.before)];
  const fails = async (rest) => (await findingsOf(planOf([change], rest)))[0].fails;
  expect([await fails({}), await fails({ resource_drift })]).toEqual([false, true]);
});

test("Grafana's computed annotations get no edit that cannot work", async () => {
  const body = (annotations) => ({ metadata: { annotations } });
  const change = update("grafana_apps_dashboard_dashboard_v2.web", body({ "grafana.app/updatedBy": "x" }), body({}));
  expect(await findingsOf(planOf([change]))).toMatchObject([{ fix: { kind: "edit-configuration", snippet: "" } }]);
});

// Public Terraform code declares all that are marked.
test.each([
  ["aws_subnet", "kubernetes.io/cluster/main", "declared"],
  ["aws_instance", "AmazonECSManaged", "declared"],
  ["aws_instance", "QSConfigName-07fbk", "declared"],
  ["aws_security_group", "elbv2.k8s.aws/cluster", "declared"],
  ["aws_vpc_endpoint", "GuardDutyManaged", "declared"],
  ["azurerm_linux_web_app", "hidden-link: /app-insights-conn-string", "declared"],
  ["azurerm_portal_dashboard", "hidden-title", "declared"],
  ["azurerm_public_ip", "k8s-azure-service", "declared"],
  ["databricks_cluster", "ResourceClass", "declared"],
  ["aws_s3_bucket", "awsApplication", "declared"],
  ["aws_s3_object", "GuardDutyMalwareScanStatus", "a tool's"],
  ["aws_iam_role", "maid_status", "a tool's"],
  ["aws_iam_role", "AutoTag_Creator", "a tool's"],
  ["aws_instance", "GuardDutyManaged", "a person's"],
  ["aws_subnet", "karpenter.sh/discovery", "a person's"],
  ["azurerm_resource_group", "kubernetes.io/cluster/main", "a person's"],
])("on %s, the tag %s is %s", async (type, key, whose) => {
  const change = update(`${type}.web`, { tags: { [key]: "SingleNode" } }, { tags: {} });
  const resource_drift = [update(change.address, change.change.after, change.change.before)];
  const fails = async (rest) => (await findingsOf(planOf([change], rest), { tags: true }))[0].fails;
  expect([await fails({}), await fails({ resource_drift })]).toEqual([whose === "a tool's", whose !== "a person's"]);
});
