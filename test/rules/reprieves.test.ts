import { expect, test } from "vitest";
import { fixture } from "../support/fixtures.js";
import { churningService, findingsOf, planOf } from "../support/plans.js";
import { manifest, REPLACE } from "../support/rule-table.js";

function withProvider(setting, { key = "kubernetes", blockKey = key, variables = {} } = {}) {
  const resources = [{ address: "kubernetes_service_v1.web", provider_config_key: key }];
  const configuration = {
    provider_config: { kubernetes: {}, [blockKey]: { expressions: { ignore_annotations: setting } } },
    root_module: { module_calls: { app: { source: "./app", module: { resources } } } },
  };
  return planOf([churningService('module.app["a.b]"].kubernetes_service_v1.web')], { configuration, variables });
}

test.each([
  ["neg-status", false],
  ["^cloud\\.google\\.com/.*", false],
  [".*status$", false],
  ["(?i)\\ACLOUD\\.", false],
  ["[[:alpha:]]+-status\\z", false],
  ["^neg-status", true],
  ["NEG", true],
  ["(unclosed", true],
  ["(.*.*)*!", true],
])("with ignore_annotations = [%s], the last removal fails: %s", async (pattern, fails) => {
  expect(await findingsOf(withProvider({ constant_value: [pattern] }))).toMatchObject([
    { classification: "server-applied", fails },
  ]);
});

test.each([
  ["an alias", { key: "kubernetes.eu" }, false],
  ["the key of Terraform before 1.2", { key: "app:kubernetes", blockKey: "kubernetes" }, false],
  ["another alias's block", { key: "kubernetes", blockKey: "kubernetes.eu" }, true],
])("the provider's block is resolved through %s", async (_, options, fails) => {
  expect(await findingsOf(withProvider({ constant_value: ["neg"] }, options))).toMatchObject([{ fails }]);
});

test("a setting from a variable is read, and one from a local makes the finding unsure", async () => {
  const variables = { keys: { value: ["neg"] } };
  expect(await findingsOf(withProvider({ references: ["var.keys"] }, { variables }))).toMatchObject([
    { churns: false },
  ]);
  expect(await findingsOf(withProvider({ references: ["local.keys"] }))).toMatchObject([
    { confidence: "unsure", fails: false },
  ]);
});

test("on a manifest, a matching setting is said to have no effect", async () => {
  const [finding] = await findingsOf(fixture("manifest-argo-notified").text("plan"));
  expect(finding.evidence.join()).toContain("has no effect here");
});

test("a key causes its replacement only if nothing else under the same path does", async () => {
  const plan = fixture("aks-spot-label-replaces").json("plan");
  expect(await findingsOf(plan)).toMatchObject([{ fails: true, disruption: "replacement" }]);
  plan.resource_changes[0].change.after.node_labels.team = "other";
  expect(await findingsOf(plan)).toMatchObject([{ fails: false, disruption: null }, { classification: "intentional" }]);
});

test("a manifest's key causes a replacement through either of its mirrors", async () => {
  const replaced = (path) => manifest({ from: "x", config, change: { ...REPLACE, replace_paths: [path] } });
  const config = { serverKeys: [{ key: "*" }] };
  const churns = async ({ plan, options }) => (await findingsOf(plan, options))[0].churns;
  expect([await churns(replaced(["object", "spec"])), await churns(replaced(["object", "kind"]))]).toEqual([
    true,
    false,
  ]);
});

test("the same name under another provider block is another object", async () => {
  const plan = fixture("two-resources-one-object").json("plan");
  plan.configuration.provider_config["kubernetes.other"] = {};
  plan.configuration.root_module.resources[1].provider_config_key = "kubernetes.other";
  expect(await findingsOf(plan)).toMatchObject([{ rule: "outside-write", fails: false }]);
});

test.each([
  [
    "deployment-rollout-restart",
    { disruption: "pod-restart", effect: "takes-effect", fix: { kind: "ignore-changes" } },
  ],
  ["manifest-rollout-restart", { disruption: null, effect: "apply-fails", fix: { kind: "computed-fields" } }],
  ["rule-hand-edit-conflicts", { effect: "apply-fails", fix: { kind: "force-conflicts" } }],
  ["rule-label-nulled", { effect: "no-op", fix: { kind: "drop-null" } }],
  ["job-template-label-never-lands", { fix: { snippet: "terraform apply -replace=kubernetes_job_v1.web" } }],
  [
    "import-namespace-value-differs",
    { effect: "unknown", fix: { snippet: expect.stringMatching(/^kubectl get namespace\//) } },
  ],
  ["namespace-ignored-after-state", { churns: false, fix: null }],
])("%s has its effect and its cure", async (name, expected) => {
  expect((await findingsOf(fixture(name).text("plan")))[0]).toMatchObject(expected);
});
