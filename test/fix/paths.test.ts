import { expect, test } from "vitest";
import { repository } from "../support/cli.js";
import { fixText } from "../support/fixing.js";
import { EVERY_KEY_IS_A_SERVERS as config } from "../support/layouts.js";
import { findingsOf, planOf, update } from "../support/plans.js";

const losingKey = (address, body, rest = {}) => planOf([update(address, body({ k: "x" }), body({}))], rest);
const entriesOf = async (plan) => (await findingsOf(plan, { config }))[0].fix.entries;

test.each([
  [(labels) => ({ pools: { "eu.1": { labels } } }), ['pools["eu.1"].labels["k"]']],
  [(labels) => ({ pools: { "eu-west": { labels } } }), ['pools["eu-west"].labels["k"]']],
  [(labels) => ({ pools: { Blue: { labels } } }), ['pools["Blue"].labels["k"]']],
  [(labels) => ({ pools: { blue: { labels } } }), ['pools.blue.labels["k"]', 'pools["blue"].labels["k"]']],
  [(labels) => ({ spec: { size: 1, node: { labels } } }), ['spec.node.labels["k"]']],
  [(labels) => ({ pool: [{ node: { labels } }] }), ['pool[0].node.labels["k"]']],
])("ignore_changes spells a map's key with brackets (%#)", async (body, entries) => {
  expect(await entriesOf(losingKey("any_thing.this", body))).toEqual(entries);
});

test("a nested block is never indexed by name, which Terraform would reject", async () => {
  const expressions = { spec: { node: { labels: { constant_value: {} } } } };
  const configuration = { root_module: { resources: [{ address: "any_thing.this", expressions }] } };
  const plan = losingKey("any_thing.this", (labels) => ({ spec: { node: { labels } } }), { configuration });
  expect(await entriesOf(plan)).toEqual(['spec.node.labels["k"]']);
});

test("an entry in the spelling that does nothing is not taken for the cure", async () => {
  const text = 'resource "any_thing" "this" {\n  lifecycle {\n    ignore_changes = [pools.Blue.labels["k"]]\n  }\n}\n';
  const plan = losingKey("any_thing.this", (labels) => ({ pools: { Blue: { labels } } }));
  expect((await fixText(text, plan, config)).text).toContain('pools["Blue"].labels["k"]');
});

test.each([
  [
    (labels) => ({ replicaSpecs: { Worker: { labels } } }),
    ["spec.replicaSpecs", 'spec.replicaSpecs[\\"Worker\\"].labels'],
  ],
  [(labels) => ({ groups: { a: { labels } } }), ["spec.groups.a.labels", "spec.groups", 'spec.groups[\\"a\\"].labels']],
  [(labels) => ({ server: { port: null, service: { labels } } }), ["spec.server.service.labels"]],
  [(labels) => ({ template: { metadata: { labels } } }), ["spec.template.metadata.labels"]],
])("computed_fields spells a map's key with brackets (%#)", async (spec, entries) => {
  const manifest = { spec: spec({}) };
  const change = update(
    "kubernetes_manifest.this",
    { manifest, object: { spec: spec({ k: "x" }) } },
    { manifest, object: manifest },
  );
  const { text } = await fixText('resource "kubernetes_manifest" "this" {\n}\n', planOf([change]));
  expect(text.match(/(?<=")spec\..*(?=",)/g)).toEqual(entries);
});

test.each([
  ["aws_ecs_task_definition", "volume", "volume {\n    labels = {}\n  }"],
  ["any_thing", "pools", "pools = toset([{ labels = {} }])"],
])("a map inside a set of %s is left to the user", async (type, name, body) => {
  const text = `resource "${type}" "this" {\n  ${body}\n}\n`;
  const plan = losingKey(`${type}.this`, (labels) => ({ [name]: [{ labels }] }));
  expect(await fixText(text, plan, config)).toEqual({ text, refusals: [expect.any(String)] });
});

test("the text report shows a path that HCL reads", () => {
  const plan = losingKey("any_thing.this", (labels) => ({ pools: { "eu.1": { labels } } }));
  const { stdout } = repository({ "plan.json": plan, ".tfchurn.json": config }).run(["plan.json"]);
  expect(stdout).toContain('- pools["eu.1"].labels["k"] = "x"');
  expect(stdout).not.toContain("pools.eu.1");
});
