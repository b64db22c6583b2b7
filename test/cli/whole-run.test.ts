import { expect, test } from "vitest";
import { repository } from "../support/cli.js";
import { fixture } from "../support/fixtures.js";
import { planOf, update } from "../support/plans.js";
import { KEY, patch, typed } from "../support/rule-table.js";

const TAKEN = { from: "x", to: "y", drifted: "y", after: { force: true } };
const withContext = (context?: string) => {
  const resources = ["kubernetes_labels.web", "kubernetes_config_map_v1.web"].map((address) => ({
    address,
    provider_config_key: "kubernetes",
  }));
  const expressions = context && { config_context: { constant_value: context } };
  return { configuration: { provider_config: { kubernetes: { expressions } }, root_module: { resources } } };
};
const stacks = (plans: Record<string, object>, folder = "plans") =>
  Object.fromEntries(
    Object.entries(plans).flatMap(([name, plan]) => [
      [`${name}/main.tf`, ""],
      [`${folder}/${name}/tfplan.json`, plan],
    ]),
  );

/** A kubectl whose every context has the same object, with a manager that is named after the context. */
function kubectlIn(repo) {
  const { live } = patch({ ...TAKEN, managers: ["MANAGER"] }).options;
  live.metadata.uid = "uid-1";
  return repo.program(
    "kubectl",
    `const context = process.argv.find((each) => each.startsWith("--context="))?.slice(10) ?? "current";
    require("fs").appendFileSync("calls", context + " ");
    if (context === "down") process.exit(1);
    console.log(${JSON.stringify(JSON.stringify(live))}.replace("MANAGER", context));`,
  );
}
const writersOf = ({ plans }) => plans.map(({ findings, error }) => error?.code ?? findings[0].writer);

test("each stack is asked in its own context, with one fetch for each context", () => {
  const plan = (context?: string) => patch({ ...TAKEN, plan: withContext(context) }).plan;
  const plans = { a: plan("eu"), b: plan("eu"), c: plan("eu"), d: plan(), e: plan("down") };
  const repo = repository({ ...stacks(plans), ".tfchurn.json": { contexts: { "{c,x}": "us" } } });
  const report = repo.report(["plans", "--dir", ".", "--cluster", "--context", "rest"], { env: kubectlIn(repo) });
  expect(writersOf(report)).toEqual(["eu", "eu", "us", "rest", "cluster-unavailable"]);
  expect(repo.read("calls")).toBe("eu us rest down ");
});

test("a provider's context is read through the sources", () => {
  const main = 'locals {\n  env = "eu"\n}\nprovider "kubernetes" {\n  config_context = "k8s-${local.env}"\n}\n';
  const repo = repository({ "main.tf": main, "plan.json": patch({ ...TAKEN, plan: withContext() }).plan });
  expect(writersOf(repo.report(["plan.json", "--cluster"], { env: kubectlIn(repo) }))).toEqual(["k8s-eu"]);
});

test("among several stacks without a context, only a matching uid shows whose cluster it is", () => {
  const withUid = (uid: string) => typed({ from: "x", drifted: null, before: { metadata: [{ uid }] } }).plan;
  const repo = repository(stacks({ a: withUid("uid-1"), b: withUid("uid-2"), c: patch(TAKEN).plan }));
  const report = repo.report(["plans", "--dir", ".", "--cluster"], { env: kubectlIn(repo) });
  expect(writersOf(report)).toEqual(["current", null, null]);
  expect(report.plans.flatMap(({ warnings }) => warnings.map(({ code }) => code))).toEqual([
    "live-uid-differs",
    "live-cluster-unknown",
  ]);
});

test("one file of live objects serves many plans, except for an object that two of them name", () => {
  const { plan, options } = patch({ ...TAKEN, managers: ["operator"] });
  const repo = repository({
    ...stacks({ a: plan, b: planOf([update("any_thing.x", { labels: { a: "1" } }, {})]) }),
    "live.json": options.live,
  });
  const command = ["plans", "--dir", ".", "--live", "live.json"];
  expect(writersOf(repo.report(command))).toEqual(["operator", null]);
  repo.write("plans/b/tfplan.json", plan);
  expect(writersOf(repo.report(command))).toEqual([null, null]);
});

const { json } = fixture("configmap-unlisted-controller");
const failuresOf = ({ plans }) => plans.map(({ findings }) => findings[0].fails);

test.each(["applied", "report.json"])("--applied %s is paired with the plans by stack", (applied) => {
  const next = json("next-plan");
  const repo = repository({
    ...stacks({ a: next, b: next, c: next }),
    ...stacks({ a: json("plan"), b: planOf([]) }, "applied"),
  });
  repo.run(["applied", "--dir", ".", "--format", "json=report.json"]);
  const report = repo.report(["plans", "--dir", ".", "--applied", applied]);
  expect(failuresOf(report)).toEqual([true, false, false]);
  expect(report.plans[2].warnings).toMatchObject([{ code: "applied-missing" }]);
});

test("workspaces are paired by their file's name, alone too", () => {
  const repo = repository({
    "app/main.tf": "",
    ...Object.fromEntries(["dev", "prod"].map((name) => [`plans/app/${name}.json`, json("next-plan")])),
    "applied/app/dev.json": planOf([]),
    "applied/app/prod.json": json("plan"),
  });
  expect(failuresOf(repo.report(["plans", "--dir", ".", "--applied", "applied"]))).toEqual([false, true]);
  repo.run(["applied", "--dir", ".", "--format", "json=report.json"]);
  expect(failuresOf(repo.report(["plans/app/prod.json", "--dir", "app", "--applied", "report.json"]))).toEqual([true]);
});

test.each([
  ["of the very plan being checked", (report) => report, "not older"],
  ["that is cut off", (report) => report.slice(0, -40), "cut off"],
  ["of a later format", (report) => report.replace('"schemaVersion": 1', '"schemaVersion": 2'), "schemaVersion"],
])("a report %s is refused", (_, damage, message) => {
  const repo = repository({ "plan.json": json("plan") });
  repo.write("report.json", damage(repo.run(["plan.json", "--format", "json"]).stdout));
  expect(repo.run(["plan.json", "--applied", "report.json"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("a report does not convict a plan that now holds another way of applying", () => {
  const repo = repository({
    "old.json": patch({ to: "x" }).plan,
    "same.json": patch({ to: "x" }).plan,
    "forced.json": patch({ to: "x", after: { force: true } }).plan,
  });
  repo.run(["old.json", "--format", "json=report.json"]);
  expect(["same.json", "forced.json"].map((plan) => repo.run([plan, "--applied", "report.json"]).code)).toEqual([1, 0]);
});

test.each([".tfchurn.json", ".tfchurn.yaml"])(
  "learn prints a %s that needs no cluster, for the next id too",
  (name) => {
    const written = (id: string) => typed({ key: `${KEY}-${id}`, from: "x", managers: ["billing"] });
    const { plan, options } = written("7f3a9c21");
    const repo = repository({ "plan.json": plan, "live.json": options.live, "next.json": written("0b1c2d3e").plan });
    const { code, stdout } = repo.run(["learn", "plan.json", "--live", "live.json"]);
    expect([code, JSON.parse(stdout)]).toEqual([
      0,
      { serverKeys: [{ key: `${KEY}-*`, map: "label", kinds: ["ConfigMap"], writer: "billing" }] },
    ]);
    repo.write(name, stdout);
    expect(repo.run(["next.json"]).code).toBe(1);
  },
);
