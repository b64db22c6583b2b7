import { expect, test } from "vitest";
import { repository } from "./support/cli.js";

// The files in this folder were written by, or for, the release that it is named after. They are never edited.
const RELEASE = "fixtures/released/dd8277e";
const COMMAND = ["app", "envs", "pools", "--config", "config.yaml", "--baseline", "baseline.json"];
const WORDING = new Set(["evidence", "summary", "message", "snippet"]);

function releasedRepository() {
  const repo = repository();
  repo.copy(RELEASE);
  return repo;
}

test("a released config and baseline still accept every finding that they did", () => {
  const report = releasedRepository().report(COMMAND);
  expect(report).toMatchObject({ passed: true, warnings: [] });
  const suppressions = report.plans.flatMap(({ findings }) => findings.flatMap((each) => each.suppressed?.by ?? []));
  expect(suppressions.sort()).toEqual([...Array(5).fill("baseline"), "ignore"]);
});

test("an update keeps a released baseline byte for byte", () => {
  const repo = releasedRepository();
  const before = repo.read("baseline.json");
  expect(repo.run([...COMMAND, "--update-baseline"]).code).toBe(0);
  expect(repo.read("baseline.json")).toBe(before);
});

test("every field of a released report keeps its value, apart from wording", () => {
  const repo = releasedRepository();
  const isWording = (name, value) => WORDING.has(name) && (typeof value === "string" || Array.isArray(value));
  const released = JSON.parse(repo.read("report.json"), (name, value) =>
    isWording(name, value) ? expect.any(value.constructor) : value,
  );
  expect(repo.report(COMMAND)).toMatchObject(released);
});
