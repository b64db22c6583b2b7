import { execFile, spawnSync } from "node:child_process";
import { chmodSync, existsSync, linkSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { replaceFiles } from "../../src/io/write.js";
import { CLI, repository } from "../support/cli.js";
import { fixture } from "../support/fixtures.js";
import { churningNamespace, NAME_LABEL, planOf, update } from "../support/plans.js";

const BLOCK = 'resource "rancher2_namespace" "this" {\n  labels = var.labels\n}\n';
const LONG_BLOCK = `${BLOCK}${"# a comment of the user's own\n".repeat(300)}`;
const plan = planOf([churningNamespace()]);
const longPlan = planOf(
  Array.from({ length: 60 }, (_, index) => churningNamespace(`rancher2_namespace.this[${index}]`)),
);

/** Runs tfchurn where no file may grow past 4 kB, as on a disk that is nearly full. */
function runWithLittleSpace({ root }, command: string) {
  const script = `ulimit -f 4; "$0" "$1" ${command}`;
  return spawnSync("bash", ["-c", script, process.execPath, CLI], { cwd: root, encoding: "utf8" });
}

test("a fix that does not fit changes no file, the small ones included", () => {
  const repo = repository({ "a/main.tf": BLOCK, "a/plan.json": plan, "b/main.tf": LONG_BLOCK, "b/plan.json": plan });
  const { status, stderr } = runWithLittleSpace(repo, "fix . --write");
  expect([status, repo.read("a/main.tf"), repo.read("b/main.tf")]).toEqual([2, BLOCK, LONG_BLOCK]);
  expect(stderr).toMatch(/^tfchurn: b\/main.tf: It cannot be written: .* No file was changed.\n$/);
  expect(["a", "b"].flatMap((name) => readdirSync(join(repo.root, name)))).toHaveLength(4);
});

test.each([
  ["--baseline kept.json --update-baseline", '{"version":1,"findings":[]}'],
  ["--format json=kept.json", "the last report"],
  ["--format json=kept.json", "a last report that is too long itself\n".repeat(200)],
])("%s leaves the old file when the new one does not fit (%#)", (flags, old) => {
  const repo = repository({ "plan.json": longPlan, "kept.json": old });
  expect([runWithLittleSpace(repo, `plan.json ${flags}`).status, repo.read("kept.json")]).toEqual([2, old]);
});

test("a new report that does not fit is not left half written, and cut-off output is exit 2", () => {
  const repo = repository({ "plan.json": longPlan });
  expect(runWithLittleSpace(repo, "plan.json --fail-on none --format json=new.json").status).toBe(2);
  expect(existsSync(join(repo.root, "new.json"))).toBe(false);
  expect(runWithLittleSpace(repo, "plan.json --fail-on none --format json >out")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("cannot be written"),
  });
});

test("a file that changes during the run is kept, and the files before it are put back", () => {
  const repo = repository({ "a.tf": "a", "b.tf": "the user's new text" });
  const replacements = ["a", "b"].map((name) => ({ path: join(repo.root, `${name}.tf`), before: name, after: "x" }));
  expect(() => replaceFiles(replacements)).toThrow("changed while tfchurn was running");
  expect([repo.read("a.tf"), repo.read("b.tf")]).toEqual(["a", "the user's new text"]);
});

test("a cure for two blocks is not written for one of them alone", () => {
  const { folder, json } = fixture("labels-share-field-manager");
  const repo = repository({ "plan.json": json("plan") });
  repo.copy(`${folder}/main.tf`, "whole.txt");
  const blocks = repo.read("whole.txt").split(/^(?=resource "kubernetes_labels")/m);
  for (const [index, block] of blocks.entries()) repo.write(`${index}.tf`, block);
  chmodSync(join(repo.root, "1.tf"), 0o444);
  expect(repo.run(["fix", "plan.json", "--write"]).code).toBe(1);
  expect(blocks.map((_, index) => repo.read(`${index}.tf`))).toEqual(blocks);
});

function linkedStacks(kind: string, second: (address: string) => object) {
  const address = `${kind === "module" ? "module.m." : ""}rancher2_namespace.this`;
  const configuration = { root_module: { module_calls: { m: { source: "./m" } } } };
  const repo = repository({
    "shared/main.tf": BLOCK,
    "a/own.tf": "",
    "a/plan.json": planOf([churningNamespace(address)], { configuration }),
    "b/own.tf": "",
    "b/plan.json": planOf([second(address)], { configuration }),
  });
  const [target, name] = kind === "module" ? ["../shared", "m"] : ["../shared/main.tf", "main.tf"];
  for (const stack of ["a", "b"]) symlinkSync(target, join(repo.root, stack, name));
  return repo;
}

test.each(["file", "module"])("stacks that share a %s through a link get one lifecycle block", (kind) => {
  const repo = linkedStacks(kind, (address) => update(address, { annotations: { "cattle.io/status": "x" } }, {}));
  expect(repo.run(["fix", "a", "b", "--write"]).code).toBe(0);
  expect(repo.read("shared/main.tf").match(/lifecycle|labels\[|annotations\[/g)).toHaveLength(3);
});

test.each(["file", "module"])("a key that one stack declares is not ignored through a linked %s", (kind) => {
  const declared = { labels: { [NAME_LABEL]: "b" } };
  const repo = linkedStacks(kind, (address) => update(address, declared, declared, { change: { actions: ["no-op"] } }));
  expect([repo.run(["fix", "a", "b", "--write"]).code, repo.read("shared/main.tf")]).toEqual([1, BLOCK]);
});

test.each([
  ["read-only", (file) => chmodSync(file, 0o444)],
  ["hard links", (file) => linkSync(file, `${file}.twin`)],
])("a file is left alone for the reason %s", (reason, prepare) => {
  const repo = repository({ "main.tf": BLOCK, "plan.json": plan });
  prepare(join(repo.root, "main.tf"));
  const { code, stderr } = repo.run(["fix", "plan.json", "--write"]);
  expect([code, repo.read("main.tf"), stderr]).toEqual([1, BLOCK, expect.stringContaining(reason)]);
});

test.each([
  ["// TERRAMATE: GENERATED AUTOMATICALLY DO NOT EDIT\n", 1],
  ["# Code generated by make. DO NOT EDIT.\n", 1],
  ["/*\n * Do not edit:\n * this file is generated.\n */\n", 1],
  [
    "# __generated__ by Terraform\n# Please review these resources and move them into your main configuration files.\n",
    0,
  ],
  ["# Do not edit without asking the platform team.\n", 0],
])("a file that starts with %j gives exit %i", (header, code) => {
  const repo = repository({ "main.tf": header + BLOCK, "plan.json": plan });
  expect(repo.run(["fix", "plan.json", "--write"]).code).toBe(code);
  expect(repo.read("main.tf").includes("ignore_changes")).toBe(code === 0);
});

test.each([
  ["../units/ns", BLOCK, 0],
  ["${get_repo_root()}/units//ns", BLOCK, 0],
  ["../units/ns", `${BLOCK}# edited since the copy was made\n`, 1],
  ["git::https://example.com/units.git//ns", BLOCK, 1],
])("a Terragrunt stack's unit from %s is cured in its source or not at all (%#)", (source, original, code) => {
  const repo = repository({
    "live/terragrunt.stack.hcl": `unit "ns" {\n  source = "${source}"\n  path = "shop/ns"\n}\n`,
    "live/.terragrunt-stack/shop/ns/main.tf": BLOCK,
    "units/ns/main.tf": original,
    "plans/.terragrunt-stack/shop/ns/tfplan.json": plan,
  });
  expect(repo.run(["fix", "plans", "--dir", "live", "--write"]).code).toBe(code);
  expect(repo.read("live/.terragrunt-stack/shop/ns/main.tf")).toBe(BLOCK);
  expect(repo.read("units/ns/main.tf").includes("ignore_changes")).toBe(code === 0);
});

test("a unit that a stack generates outside .terragrunt-stack is not edited", () => {
  const repo = repository({ "ns/.terragrunt-stack-manifest": "", "ns/main.tf": BLOCK, "ns/plan.json": plan });
  expect([repo.run(["fix", "ns/plan.json", "--write"]).code, repo.read("ns/main.tf")]).toEqual([1, BLOCK]);
});

test("baseline updates that run at once keep every stack", async () => {
  const repo = repository({ "plan.json": plan });
  const stacks = [..."abcdef"];
  const flags = ["plan.json", "--baseline", "baseline.json", "--update-baseline", "--stack"];
  await Promise.all(
    stacks.map((name) => promisify(execFile)(process.execPath, [CLI, ...flags, name], { cwd: repo.root })),
  );
  expect(JSON.parse(repo.read("baseline.json")).findings.map(({ stack }) => stack)).toEqual(stacks);
  expect(readdirSync(repo.root).sort()).toEqual([".git", "baseline.json", "plan.json"]);
});

test.each([
  ["plans --format json=plans/b/tfplan.json", "plans/b/tfplan.json"],
  ["plans/a --format json=terraform.tfstate", "terraform.tfstate"],
  ["plans --format text=main.tf", "main.tf"],
  ["plans --format json=.tfchurn.json", ".tfchurn.json"],
  ["plans --format json=accepted.json", "accepted.json"],
  ["plans --baseline new.json --update-baseline --format json=./new.json", "main.tf"],
])("tfchurn %s is refused", (command, file) => {
  const repo = repository({
    "plans/a/tfplan.json": planOf([]),
    "plans/b/tfplan.json": plan,
    "terraform.tfstate": { version: 4, terraform_version: "1.9.0", lineage: "x" },
    "main.tf": BLOCK,
    ".tfchurn.json": {},
    "accepted.json": '{\n  "version": 1,\n  "findings": []\n}\n',
  });
  const before = repo.read(file);
  expect(repo.run(command.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining("would overwrite") });
  expect(repo.read(file)).toBe(before);
});

test.each(["text", "json", "markdown", "github", "sarif", "gitlab", "junit"])(
  "a %s report replaces the last one, even if that quotes a plan",
  (format) => {
    const quoting = { labels: { [NAME_LABEL]: JSON.stringify(planOf([])) } };
    const repo = repository({ "plan.json": planOf([update("rancher2_namespace.this", quoting, {})]) });
    const run = () => repo.run(["plan.json", "--format", `${format}=report`]).code;
    expect([run(), run()]).toEqual([1, 1]);
  },
);
