import { expect, test } from "vitest";
import { repository } from "../support/cli.js";
import { fixture } from "../support/fixtures.js";
import { churningNamespace, NAME_LABEL, planOf, update } from "../support/plans.js";

const BLOCK = 'resource "rancher2_namespace" "this" {\n  name = "shop"\n  labels = var.labels\n}\n';
const plan = planOf([churningNamespace()]);
const inModule = (address: string, module_calls) =>
  planOf([churningNamespace(`${address}.rancher2_namespace.this[0]`)], {
    configuration: { root_module: { module_calls } },
  });

function locationIn(files, parameters = ["plan.json"]) {
  const { code, stdout } = repository({ "plan.json": plan, ...files }).run([...parameters, "--format", "json"]);
  expect(code).toBe(1);
  const { location } = JSON.parse(stdout).plans[0].findings[0];
  return location && `${location.file}:${location.line}`;
}

test.each([
  ["the map", { "main.tf": BLOCK }, "main.tf:3"],
  ["the block", { "main.tf": "\nresource rancher2_namespace this {}\n" }, "main.tf:2"],
  [
    "the key in a merge",
    { "main.tf": BLOCK.replace("var.labels", `merge({\n"${NAME_LABEL}" = 1\n}, var.x)`) },
    "main.tf:4",
  ],
  [
    "past a comment and a heredoc",
    { "a.tf": `/*\n${BLOCK}*/\nlocals {\nx = <<E\n${BLOCK}E\n}\n`, "b.tf": BLOCK },
    "b.tf:3",
  ],
  [
    "with a BOM, CRLF and wide characters",
    { "main.tf": `\ufeff# 👩‍💻\r\n${BLOCK.replaceAll("\n", "\r\n")}` },
    "main.tf:4",
  ],
  ["a .tofu file", { "main.tofu": BLOCK }, "main.tofu:3"],
  ["the .tf twin under Terraform", { "main.tofu": BLOCK, "main.tf": BLOCK }, "main.tf:3"],
  ["the base of an override", { "a_override.tf": BLOCK, "main.tf": BLOCK }, "main.tf:3"],
  [
    "JSON",
    { "main.tf.json": JSON.stringify({ resource: [{ rancher2_namespace: { this: { labels: {} } } }] }, null, 1) },
    "main.tf.json:6",
  ],
  ["nothing without sources", {}, null],
  ["nothing in noise", { "main.tf": "rancher2_namespace {{{ \0", "x.tf.json": "rancher2_namespace [" }, null],
])("a location points at %s", (_, files, expected) => {
  expect(locationIn(files)).toBe(expected);
});

test("OpenTofu's plan points at the .tofu twin", () => {
  const tofuPlan = planOf([{ ...churningNamespace(), provider_name: "registry.opentofu.org/rancher/rancher2" }]);
  expect(locationIn({ "plan.json": tofuPlan, "main.tofu": BLOCK, "main.tf": BLOCK })).toBe("main.tofu:3");
});

test("local modules are followed from the root module, and shown from the repository", () => {
  const calls = { a: { source: "../modules/a", module: { module_calls: { b: { source: "./b" } } } } };
  const files = {
    "env/main.tf": "",
    "env/plan.json": inModule('module.a["x.y"].module.b', calls),
    "modules/a/b/ns.tf": BLOCK,
  };
  expect(locationIn(files, ["env/plan.json"])).toBe("modules/a/b/ns.tf:3");
});

test("a downloaded module is found through modules.json", () => {
  const files = {
    "main.tf": "",
    "plan.json": inModule("module.a", { a: { source: "acme/ns/rancher2" } }),
    ".terraform/modules/modules.json": { Modules: [{ Key: "a", Dir: ".terraform/modules/a" }] },
    ".terraform/modules/a/main.tf": BLOCK,
  };
  expect(locationIn(files)).toBe(".terraform/modules/a/main.tf:3");
});

test.each([
  ['terraform {\n  source = "../../modules//ns"\n}', "modules/ns/main.tf:3"],
  ['terraform {\n  source = "${get_repo_root()}/modules/ns"\n}', "modules/ns/main.tf:3"],
  [
    'locals {\n  base = dirname(find_in_parent_folders("modules"))\n}\nterraform {\n  source = "${local.base}/modules/ns"\n}',
    "modules/ns/main.tf:3",
  ],
  ['include "root" {\n  path = find_in_parent_folders("root.hcl")\n}', "modules/ns/main.tf:3"],
  ['terraform {\n  source = "git::ssh://example.com/modules//ns"\n}', "live/prod/terragrunt.hcl:2"],
])("a Terragrunt unit points at its source (%#)", (unit, expected) => {
  const root = 'terraform {\n  source = "${get_parent_terragrunt_dir()}/../modules/ns"\n}\n';
  const files = {
    "live/root.hcl": root,
    "live/prod/terragrunt.hcl": `${unit}\n`,
    "modules/ns/main.tf": BLOCK,
    "out/prod/tfplan.json": plan,
  };
  expect(locationIn(files, ["out", "--dir", "live"])).toBe(expected);
});

test("a key inside a manifest's lists has its own line", () => {
  const repo = repository();
  repo.copy(fixture("rule-label-nulled").folder);
  const { line } = repo.report(["plan.json"]).plans[0].findings[0].location;
  expect(repo.read("main.tf").split("\n")[line - 1]).toContain("opsgenie = null");
});

const DECLARED = planOf([
  update(
    "rancher2_namespace.this",
    { name: "shop", labels: { [NAME_LABEL]: "shop" } },
    { labels: { [NAME_LABEL]: "x" } },
  ),
]);
const ENTRY = `{\n  "${NAME_LABEL}" = "x"\n}`;
const TEMPLATE = `%{ for n in ["a", "b", "c"] ~}\n\${n}: 1\n%{ endfor ~}\n\n${NAME_LABEL}: \${value}\n`;

test.each([
  ["locals.tf:3", "merge(local.common, {})", { "locals.tf": `locals {\n  common = ${ENTRY}\n}` }],
  ["prod.tfvars:2", "var.labels", { "prod.tfvars": `labels = ${ENTRY}`, "dev.tfvars": "labels = {}" }],
  ["terragrunt.hcl:2", "var.labels", { "terragrunt.hcl": `inputs = { labels = ${ENTRY} }` }],
  ["l.yaml:2", 'yamldecode(file("${path.module}/l.yaml"))', { "l.yaml": `\ufeff# note\r\n${NAME_LABEL}: x\r\n` }],
  ["l.tftpl:5", 'yamldecode(templatefile("l.tftpl", { value = data.a.b.c }))', { "l.tftpl": TEMPLATE }],
])("a declared key points at %s", (expected, labels, files) => {
  const main = `variable "labels" {}\n${BLOCK.replace("var.labels", labels)}`;
  const variables = { labels: { value: { [NAME_LABEL]: "x" } } };
  expect(locationIn({ ...files, "main.tf": main, "plan.json": { ...DECLARED, variables } })).toBe(expected);
});

test("a null in a YAML file points there, with advice for YAML", () => {
  const repo = repository();
  repo.copy(fixture("yaml-value-blanked").folder);
  expect(repo.report(["plan.json"]).plans[0].findings).toMatchObject([
    { location: { file: "app.yaml", line: 28 }, fix: { summary: expect.stringContaining("In YAML"), snippet: "" } },
  ]);
});
