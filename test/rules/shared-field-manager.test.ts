import { expect, test } from "vitest";
import { fixText } from "../support/fixing.js";
import { findingsOf } from "../support/plans.js";
import { KEY, patch, ruleTable, saying, settled } from "../support/rule-table.js";

const UNKNOWN_MANAGER = { after_unknown: { field_manager: true } };
const other = (labels, rest = {}) => settled("kubernetes_labels.other", { labels, ...rest });

ruleTable("shared-field-manager", {
  takes: {
    "the removal of the other's key": [
      patch({ from: "x", others: [other({ [KEY]: "x" })] }),
      {
        confidence: "proven",
        effect: "recurs",
        evidence: saying("kubernetes_labels.other patches"),
        fix: { kind: "field-manager", snippet: 'field_manager = "terraform.labels.web"' },
      },
    ],
    "an addition that the other will drop": [patch({ to: "x", others: [other({ a: "1" })] }), { fails: true }],
  },
  leaves: {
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
