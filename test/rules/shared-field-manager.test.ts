import { expect, test } from "vitest";
import { fixText } from "../support/fixing.js";
import { findingsOf } from "../support/plans.js";
import { KEY, manifest, patch, REPLACE, ruleTable, saying, settled } from "../support/rule-table.js";
import { findingsWithSources } from "../support/sources.js";

const UNKNOWN_MANAGER = { after_unknown: { field_manager: true } };
const other = (labels, rest = {}) => settled("kubernetes_labels.other", { labels, ...rest });
const renamed = (entry) => ({
  ...entry,
  change: {
    ...entry.change,
    ...REPLACE,
    after: { ...entry.change.after, metadata: [{ name: "new", namespace: "shop" }] },
  },
});
const SHARERS = {
  config_map_v1_data: settled("kubernetes_config_map_v1_data.d", { data: { k: "v" } }),
  env: settled("kubernetes_env.e", { env: [{ name: "A" }] }),
  manifest: settled("kubernetes_manifest.m", {
    manifest: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web", namespace: "shop" } },
  }),
};

ruleTable("shared-field-manager", {
  takes: {
    ...Object.fromEntries(
      ["config_map_v1_data", "env", "manifest"].map((type) => [
        `a label beside a kubernetes_${type}`,
        [patch({ to: "x", others: [SHARERS[type]] }), { fails: true }],
      ]),
    ),
    "data that the labels' apply has dropped": [
      patch({ type: "kubernetes_config_map_v1_data", path: ["data"], to: "x", others: [other({ a: "1" })] }),
      { path: "data", sensitive: true },
    ],
    "a variable that it has dropped": [
      patch({ type: "kubernetes_env", key: "A", after: { env: [{ name: "A" }] }, others: [other({ a: "1" })] }),
      { path: "env" },
    ],
    "a manifest's data, with a new name for the patch alone": [
      manifest({ key: "data", after: { object: { data: { k: "v" } } }, others: [other({ a: "1" })] }),
      { path: "object", fix: { snippet: 'field_manager = "terraform.labels.other"\nforce = true' } },
    ],
    "the removal of the other's key": [
      patch({ from: "x", others: [other({ [KEY]: "x" })] }),
      {
        confidence: "proven",
        effect: "recurs",
        evidence: saying("kubernetes_labels.other writes"),
        fix: { kind: "field-manager", snippet: 'field_manager = "terraform.labels.web"' },
      },
    ],
    "an addition that the other will drop": [patch({ to: "x", others: [other({ a: "1" })] }), { fails: true }],
  },
  leaves: {
    "a manifest's own edit": [
      manifest({ declared: [undefined, "x"], to: "x", others: [other({ a: "1" })] }),
      "configuration-edit",
    ],
    "a neighbour that is pointed at another object": [
      patch({ to: "x", others: [renamed(other({ a: "1" }))] }),
      "configuration-edit",
    ],
    "a resource that is pointed at another object": [
      patch({ to: "x", others: [other({ a: "1" })], after: { metadata: [{ name: "new" }] }, change: REPLACE }),
      "configuration-edit",
    ],
    "a resource that gets its first manager": [
      patch({ to: "x", after: { field_manager: "own" }, repeated: true }),
      "repeated-change",
    ],
    "two managers that are not known yet": [
      patch({
        to: "x",
        others: [{ ...other({}), change: { ...other({}).change, ...UNKNOWN_MANAGER } }],
        change: UNKNOWN_MANAGER,
      }),
      "configuration-edit",
    ],
    "a key that both declare": [patch({ to: "x", others: [other({ [KEY]: "x" })] }), "configuration-edit"],
    "the removal of its own key": [patch({ from: "x", others: [other({ a: "1" })] }), "configuration-edit"],
    "a changed value": [patch({ from: "x", to: "y", others: [other({ a: "1" })] }), "configuration-edit"],
    "another manager": [
      patch({ to: "x", others: [other({ a: "1" }, { field_manager: "own" })] }),
      "configuration-edit",
    ],
    "a manager that is not known yet": [
      patch({ to: "x", others: [other({ a: "1" })], change: { after_unknown: { field_manager: true } } }),
      "configuration-edit",
    ],
    "a move to its own manager, even if it repeats": [
      patch({ to: "x", before: { field_manager: "Terraform" }, after: { field_manager: "own" }, repeated: true }),
      { fails: false, evidence: saying("moves to another") },
    ],
    "a manager that stays": [
      patch({ to: "x", before: { field_manager: "own" }, after: { field_manager: "own" }, repeated: true }),
      "repeated-change",
    ],
  },
});

test("the resource whose keys are live keeps the manager's name", async () => {
  const blocks = ["web", "other"].map((name) => `resource "kubernetes_labels" "${name}" {\n}\n`).join("");
  const { text } = await fixText(blocks, patch({ to: "x", others: [other({ a: "1" })] }).plan);
  expect(text.match(/(?<=field_manager = ).*/g)).toEqual(['"terraform.labels.web"', '"Terraform"']);
});

test("a manager's name fits the server's limit, with room for an instance's key", async () => {
  const { plan } = patch({ to: "x", others: [other({ a: "1" })] });
  plan.resource_changes[0].address += "_and_more".repeat(20);
  expect((await findingsOf(plan))[0].fix.snippet).toMatch(/^field_manager = ".{100}"$/);
});

test("data without a sharer is no finding", async () => {
  expect(await findingsOf(patch({ type: "kubernetes_secret_v1_data", path: ["data"], to: "x" }).plan)).toEqual([]);
});

test.each([
  ["each.key", false],
  ['"eu"', true],
])("under an OpenTofu provider with for_each, instances on provider[%s] are rivals: %s", async (index, fails) => {
  const { plan } = patch({ to: "x", others: [other({ a: "1" })] });
  for (const [at, name] of ["eu", "us"].entries())
    plan.resource_changes[at].address = `kubernetes_labels.web["${name}"]`;
  const resources = [{ address: "kubernetes_labels.web", provider_config_key: "kubernetes.by" }];
  const configuration = { provider_config: { "kubernetes.by": {} }, root_module: { resources } };
  const main = `provider "kubernetes" {\n alias = "by"\n for_each = var.all\n}
    resource "kubernetes_labels" "web" {\n for_each = var.all\n provider = kubernetes.by[${index}]\n}\n`;
  expect(await findingsWithSources({ ...plan, configuration }, { now: { "main.tf": main } })).toMatchObject([
    { fails },
  ]);
});
