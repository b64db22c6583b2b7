import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { readPlans } from "../../src/plan/documents.js";
import { fixture } from "../support/fixtures.js";
import { findingsOf, planOf, update } from "../support/plans.js";

const plan = fixture("rancher-namespace-mixed").json("plan");
const compact = JSON.stringify(plan);
const pretty = JSON.stringify(plan, null, 2);
const nested = (depth: number) =>
  `{"resource_changes":[],"planned_values":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

test.each([
  ["pretty-printed", pretty],
  ["with CRLF", `${pretty.replaceAll("\n", "\r\n")}\r\n`],
  ["after a million spaces", `log${" ".repeat(1e6)}\n${compact}`],
  ["with a BOM", Buffer.from(`\ufeff${compact}`)],
  ["as UTF-16 from PowerShell", Buffer.from(`\ufeff${compact}\r\n`, "utf16le")],
  ["as big-endian UTF-16", Buffer.from(`\ufeff${pretty}`, "utf16le").swap16()],
  [
    "among a wrapper's lines",
    `[command]/bin/terraform show -json\n${compact}\n::debug::stdout: ${compact}\n::debug::exitcode: 0\n`,
  ],
  ["among JSON log lines", `{"level":"info","msg":"a } in \\"text\\""}\n${pretty}\n{"level":"info"}\n`],
  ["after lines with stray braces and quotes", `{{ template }\n{"unclosed: 1}\nit's "odd\n  ${compact}\n`],
])("a plan reads the same %s", async (_, input) => {
  expect(await check(input)).toEqual(await check(plan));
});

test.each([
  ["empty-input", " \r\n"],
  ["truncated", compact.slice(0, 2000)],
  ["truncated", `${compact.slice(0, 25)}\n`],
  ["truncated", pretty.slice(0, -1)],
  ["invalid-json", compact.replace('"actions":', '"actions"')],
  ["invalid-json", compact.replace('"resource_changes"', '"x":1},"resource_changes"')],
  ["invalid-json", "hello"],
  ["state-file", '{"format_version":"1.0"}'],
  ["state-file", '{"format_version":"1.0","terraform_version":"1.9.0","values":{"root_module":{}}}'],
  ["state-file", '{"version":4,"serial":1,"lineage":"x","resources":[]}'],
  [
    "plan-log",
    '{"@level":"info","@module":"terraform.ui","type":"version"}\n{"@level":"info","@module":"terraform.ui"}\n',
  ],
  ["plan-text", "Terraform will perform the following actions:\n\nPlan: 0 to add, 1 to change, 0 to destroy.\n"],
  ["binary-plan", "PK\u0003\u0004\u0014\u0000"],
  ["not-a-plan", JSON.stringify([plan], null, 2)],
  ["not-a-plan", "null"],
  ["unsupported-version", JSON.stringify({ ...plan, format_version: "2.0" })],
  ["unsupported-version", JSON.stringify({ ...plan, format_version: "10.1" })],
  ["invalid-plan", JSON.stringify({ resource_changes: [{ change: { actions: "search-secret" } }] })],
  ["too-deep", nested(1001)],
  ["too-deep", "[".repeat(5_000_000)],
])("%s is refused without quoting the input (%#)", async (code, input) => {
  const error = await check(input).catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(error.message).not.toMatch(/rancher2|secret|hello/);
  if (code !== "too-deep") expect(error.message).toContain("terraform show -json");
});

test("nesting of 1,000 is read, in a resource too", async () => {
  expect((await check(nested(1000))).passed).toBe(true);
  const deep = (value: string) => `${'{"a":'.repeat(994)}{"labels":{"k":"${value}"}}${"}".repeat(994)}`;
  const text = `{"resource_changes":[{"address":"a_b.c","change":{"before":${deep("1")},"after":${deep("2")}}}]}`;
  expect(await findingsOf(text)).toMatchObject([{ key: "k", before: "1", after: "2" }]);
});

test("a stream gives each of its plans, and a cut-off last one is refused beside them", () => {
  const results = [...readPlans(`${compact}\n${pretty}${compact}\nlog\n${compact.slice(0, 99)}`)];
  expect(results.map((result) => ("code" in result ? result.code : "plan"))).toEqual([
    "plan",
    "plan",
    "plan",
    "truncated",
  ]);
});

test.each([
  ["no actions", {}],
  ["an action from the future", { actions: ["transmute"] }],
  ["create and forget", { actions: ["create", "forget"] }],
])("a change with %s, and with no address or mode, is judged", async (_, actions) => {
  const change = { ...actions, before: { labels: { a: "1" } }, after: { labels: {} } };
  const findings = await findingsOf({ resource_changes: [{ type: "x_y", name: "z", index: "k", change }] });
  expect(findings).toMatchObject([{ address: 'x_y.z["k"]', change: "remove" }]);
});

test("what a plan cannot show is a warning", async () => {
  const codesOf = async (input) => (await check(input)).plans[0].warnings.map(({ code }) => code);
  expect(await codesOf(planOf([], { complete: false, deferred_changes: [{}] }))).toEqual([
    "deferred-changes",
    "incomplete-plan",
  ]);
  expect(await codesOf(fixture("annotation-timestamp").text("plan"))).toEqual(["unknown-map"]);
  expect(await codesOf(fixture("annotation-known-after-apply").text("plan"))).toEqual([]);
  expect(await codesOf(fixture("manifest-computed-map-edited").text("plan"))).toEqual([]);
});

test("a nested string with any number of escapes and brackets, among any number of others, hides no structure", () => {
  const awkward = '"}]\\'.repeat(200);
  const before = { list: Array.from({ length: 600 }, (_, index) => (index % 299 ? [] : awkward)), labels: { a: "1" } };
  const plan = JSON.stringify(planOf([update("any_thing.web", before, { ...before, labels: {} })]));
  expect([...readPlans(`${plan}\n${plan}`)]).toMatchObject([{ resources: [{}] }, { resources: [{}] }]);
});
