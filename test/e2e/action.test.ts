import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { test } from "vitest";
import { fixture } from "../support/fixtures.js";
import { cleanCopy } from "./support/checkout.js";
import { newStack } from "./support/stack.js";

const action = load(readFileSync("action.yml", "utf8"));

/** Runs the action's steps as GitHub's runner does, up to the first that fails. */
async function runAction(stack, inputs: Record<string, string>) {
  const expand = (text = ".") =>
    text.replace(/\$\{\{ inputs\.([\w-]+) \}\}/g, (_, name) => inputs[name] ?? action.inputs[name].default ?? "");
  for (const file of ["output", "summary"]) stack.write(file, "");
  const runner = {
    GITHUB_ACTION_PATH: join(stack.root, "action"),
    GITHUB_OUTPUT: join(stack.root, "output"),
    GITHUB_STEP_SUMMARY: join(stack.root, "summary"),
    RUNNER_TEMP: stack.root,
  };
  const results = [];
  for (const step of action.runs.steps) {
    const env = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)]));
    const options = { cwd: expand(step["working-directory"]), env: { ...runner, ...env } };
    results.push(await stack.exec("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], options));
    if (results.at(-1).code !== 0) break;
  }
  const outputs = Object.fromEntries(
    stack
      .read("output")
      .trim()
      .split("\n")
      .map((line) => line.split(/=(.*)/)),
  );
  return { ...results.at(-1), outputs, summary: stack.read("summary") };
}

test("the action builds itself, annotates, sums up and sets its outputs", async (context) => {
  const { expect } = context;
  const stack = await newStack(context);
  await cleanCopy(join(stack.root, "action"));
  const { folder, text } = fixture("rancher-namespace-name-label");
  const awkward = "-$(touch ran) 'a'.json";
  stack.write(`infra/${awkward}`, text("plan"));
  stack.write("infra/main.tf", readFileSync(`${folder}/main.tf`, "utf8"));
  const inputs = { plans: `\n${awkward}\n`, "working-directory": "infra" };

  const failed = await runAction(stack, inputs);
  expect(failed).toMatchObject({ code: 1, outputs: { "exit-code": "1", passed: "false", failing: "1" } });
  expect(failed.stdout).toMatch(/^::error file=infra\/main\.tf,line=16,/m);
  expect(failed.summary).toBe(readFileSync(failed.outputs.markdown, "utf8"));
  expect(Object.keys(failed.outputs).sort()).toEqual(Object.keys(action.outputs).sort());

  const accepted = await runAction(stack, { ...inputs, "fail-on": "none" });
  expect(accepted).toMatchObject({ code: 0, outputs: { passed: "true" } });
  const alertsOf = ({ outputs }) => JSON.parse(readFileSync(outputs.sarif, "utf8")).runs[0].results.length;
  expect([failed, accepted].map(alertsOf)).toEqual([1, 0]);
  expect(await runAction(stack, { ...inputs, dir: '"; touch ran; "' })).toMatchObject({
    code: 2,
    outputs: { passed: "false" },
  });
  expect(await runAction(stack, { ...inputs, base: "$(touch ran)" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no such commit"),
  });
  stack.write("tagged.json", fixture("role-custodian-mark").text("plan"));
  expect(await runAction(stack, { plans: "tagged.json" })).toMatchObject({ code: 0 });
  expect(await runAction(stack, { plans: "tagged.json", tags: "true" })).toMatchObject({ code: 1 });
  expect(await runAction(stack, { plans: "" })).toMatchObject({ code: 2 });
  expect(existsSync(join(stack.root, "infra/ran"))).toBe(false);
});

test("actionlint accepts the action, its scripts and the documented workflow", async (context) => {
  const stack = await newStack(context);
  const documented = readFileSync("docs/ci.md", "utf8").match(/```yaml\n(name: [\s\S]*?)```/)[1];
  // actionlint reads scripts only in workflows.
  const steps = action.runs.steps.map(({ run, shell }) => ({ run, shell }));
  stack.write(".github/actions/tfchurn/action.yml", readFileSync("action.yml", "utf8"));
  stack.write(".github/workflows/documented.yml", documented);
  stack.write(
    ".github/workflows/scripts.yml",
    dump({ on: "push", jobs: { scripts: { "runs-on": "ubuntu-latest", steps } } }),
  );
  context.expect(await stack.exec("actionlint", [])).toEqual({ code: 0, stdout: "", stderr: "" });
  context.expect(steps.filter(({ run }) => run.includes("${{"))).toEqual([]);
});
