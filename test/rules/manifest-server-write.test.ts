import { expect, test } from "vitest";
import { findingsOf } from "../support/plans.js";
import { manifest, REPLACE, ruleTable } from "../support/rule-table.js";

const CREATE = { actions: ["create"], before: null };
const POD_LABELS = ["spec", "template", "metadata", "labels"];
const job = (given) => manifest({ apiVersion: "batch/v1", kind: "Job", at: POD_LABELS, key: "job-name", ...given });
const image = (name) => ({ object: { spec: { template: { spec: { containers: [{ image: name }] } } } } });
const daemonSet = (given) =>
  manifest({
    apiVersion: "apps/v1",
    kind: "DaemonSet",
    at: ["metadata", "annotations"],
    key: "deprecated.daemonset.template.generation",
    before: image("a"),
    after: image("b"),
    ...given,
  });

ruleTable("manifest-server-write", {
  takes: {
    "a job that is created with pod labels": [
      job({ change: CREATE }),
      {
        confidence: "proven",
        effect: "apply-fails",
        change: "add",
        fix: { snippet: expect.stringContaining("spec.template.metadata.labels") },
      },
    ],
    "a tainted job": [job({ from: "web", change: REPLACE }), { change: "remove", fails: true }],
    "a DaemonSet's new image": [
      daemonSet({ from: "1", to: "1" }),
      { effect: "apply-fails", fix: { snippet: expect.stringContaining("sha1") } },
    ],
  },
  leaves: {
    "a job that declares the label": [
      job({ declared: [undefined, "web"], to: "web", change: REPLACE }),
      "configuration-edit",
    ],
    "a job that is only updated": [job({ from: "web" }), "manifest-foreign-key"],
  },
});

test.each([
  [
    "a job whose pod labels are computed",
    job({ change: CREATE, after: { object: { spec: { template: { metadata: { labels: null } } } } } }),
  ],
  ["a job with a manual selector", job({ change: CREATE, after: { manifest: { spec: { manualSelector: true } } } })],
  ["a DaemonSet whose annotations change too", daemonSet({ from: "1", computed: true })],
  ["a DaemonSet whose template only has a foreign field", daemonSet({ from: "1", to: "1", after: image(null) })],
  ["a DaemonSet whose template stays", daemonSet({ from: "1", to: "1", after: image("a") })],
])("%s has no finding", async (_, { plan }) => {
  expect(await findingsOf(plan)).toEqual([]);
});
