import { expect, test } from "vitest";
import { repository } from "../support/cli.js";
import { churningNamespace, churningService, foreignKeyManifest, planOf } from "../support/plans.js";

const BASELINE = ["--baseline", "baseline.json"];
const UPDATE = [...BASELINE, "--update-baseline"];

function monorepo() {
  const plan = planOf([churningNamespace("rancher2_namespace.this", "a-value")]);
  const repo = repository({ "b/main.tf": "", "b/plan.json": plan, "a/main.tf": "", "a/plan.json": plan });
  expect(repo.run([".", ...UPDATE]).code).toBe(0);
  return { ...repo, stacks: () => JSON.parse(repo.read("baseline.json")).findings.map(({ stack }) => stack) };
}

test("the baseline is sorted, free of values, and the same on every update", () => {
  const repo = monorepo();
  const text = repo.read("baseline.json");
  expect(repo.stacks()).toEqual(["a", "b"]);
  expect(text).not.toContain("a-value");
  repo.run(["b", "a", ...UPDATE]);
  expect(repo.read("baseline.json")).toBe(text);
});

test("only new churn fails, whatever the values are now", () => {
  const repo = monorepo();
  repo.write("a/plan.json", planOf([churningNamespace("rancher2_namespace.this", "another"), churningService()]));
  const { plans, summary } = repo.report([".", ...BASELINE]);
  expect(summary.failing).toBe(1);
  expect(plans[0].findings).toMatchObject([{ fails: true }, { fails: false, suppressed: { by: "baseline" } }]);
});

test("it holds in another checkout, from another folder, piped or named", () => {
  const first = monorepo();
  const second = repository();
  second.copy(first.root);
  const fromStack = ["--baseline", "../baseline.json"];
  expect(second.run(fromStack, { cwd: "a", input: first.read("a/plan.json") }).code).toBe(0);
  expect(second.run(["../b/plan.json", ...fromStack], { cwd: "a" }).code).toBe(0);
});

test("a cured entry is reported, and updating one stack keeps the others", () => {
  const repo = monorepo();
  repo.write("a/plan.json", planOf([]));
  expect(repo.report(["a", ...BASELINE]).warnings).toMatchObject([{ code: "stale-baseline" }]);
  expect(repo.report(["b", ...BASELINE]).warnings).toEqual([]);
  repo.run(["a", ...UPDATE]);
  expect(repo.stacks()).toEqual(["b"]);
});

test("JSON has every stale entry, and text the first few", () => {
  const repo = monorepo();
  repo.write(
    "a/plan.json",
    planOf(Array.from({ length: 30 }, (_, index) => churningNamespace(`rancher2_namespace.n${index}`))),
  );
  repo.run(["a", ...UPDATE]);
  repo.write("a/plan.json", planOf([]));
  expect(repo.report(["a", ...BASELINE]).warnings).toHaveLength(30);
  expect(repo.run(["a", ...BASELINE]).stdout).toContain("… and 25 more like this (stale-baseline).");
});

test.each([
  ["a targeted plan", planOf([], { complete: false }), 0],
  ["an errored plan", planOf([], { errored: true }), 2],
])("%s drops no entries", (_, plan, code) => {
  const repo = monorepo();
  repo.write("a/plan.json", plan);
  expect(repo.run([".", ...UPDATE]).code).toBe(code);
  expect(repo.stacks()).toEqual(["a", "b"]);
});

test.each(['{"version": 2, "findings": []}', "<<<<<<< HEAD\n{}"])(
  "a baseline that cannot be read is not overwritten",
  (text) => {
    const repo = monorepo();
    repo.write("baseline.json", text);
    expect(repo.run(["a", ...UPDATE])).toMatchObject({ code: 2, stderr: expect.stringContaining("baseline.json") });
    expect(repo.read("baseline.json")).toBe(text);
  },
);

test.each([
  ["rancher2_namespace.this", 'module.ns["a"].rancher2_namespace.this'],
  ["rancher2_namespace.this", "rancher2_namespace.renamed"],
])("a move from %s to %s keeps the acceptance, before and after it is applied", (from, to) => {
  const repo = monorepo();
  const moved = { ...churningNamespace(to), previous_address: from };
  repo.write("a/plan.json", planOf([moved]));
  expect(repo.report(["a", ...BASELINE])).toMatchObject({ passed: true, warnings: [] });
  repo.write("a/plan.json", planOf([churningNamespace(to)]));
  expect(repo.run(["a", ...BASELINE]).code).toBe(1);
  const move = (before: string, after: string) => `moved {\n  from = ${before}\n  to = ${after}\n}\n`;
  repo.write("a/main.tf", move(from, "rancher2_namespace.between") + move("rancher2_namespace.between", to));
  expect(repo.report(["a", ...BASELINE])).toMatchObject({ passed: true, warnings: [] });
  repo.run(["a", ...UPDATE]);
  expect(JSON.parse(repo.read("baseline.json")).findings.map(({ address }) => address)).toEqual([to, from]);
});

test("one workspace's plan keeps its acceptance alone, and its update leaves the others' entries", () => {
  const plans = {
    "plans/app/prod.json": planOf([churningNamespace()]),
    "plans/app/dev.json": planOf([churningService()]),
  };
  const repo = repository({ "app/main.tf": "", ...plans });
  repo.run(["plans", "--dir", ".", ...UPDATE]);
  const written = repo.read("baseline.json");
  const alone = ["plans/app/prod.json", "--dir", "app"];
  expect(repo.report([...alone, ...BASELINE])).toMatchObject({ passed: true, warnings: [] });
  repo.run([...alone, ...UPDATE]);
  expect(repo.read("baseline.json")).toBe(written);
  repo.write("plans/app/prod.json", plans["plans/app/dev.json"]);
  expect(repo.run([...alone, ...BASELINE]).code).toBe(1);
});

test("a second workspace does not undo what was accepted for the first", () => {
  const repo = monorepo();
  repo.write("a/dev.json", planOf([]));
  expect(repo.report(["a", ...BASELINE])).toMatchObject({ passed: true, warnings: [] });
});

test("an accepted finding whose apply will fail is still said", () => {
  const repo = repository({ "plan.json": planOf([foreignKeyManifest()]) });
  expect(repo.run(["plan.json", ...UPDATE])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("will fail on kubernetes_manifest.this"),
  });
});
