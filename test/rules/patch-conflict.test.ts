import { expect } from "vitest";
import { KEY, patch, ruleTable } from "../support/rule-table.js";

const config = { serverKeys: [{ key: KEY }] };
const TAKEN = { from: "x", to: "y", drifted: "y" };

ruleTable("patch-conflict", {
  takes: {
    "a value that is taken back": [
      patch(TAKEN),
      { confidence: "likely", effect: "apply-fails", fix: { snippet: "force = true" } },
    ],
    "a known key, which force would only fight": [
      patch({ ...TAKEN, config }),
      { fix: { summary: expect.stringMatching(/^Stop declaring/) } },
    ],
    "a CronJob's pod template, with its owner": [
      patch({
        ...TAKEN,
        type: "kubernetes_annotations",
        path: ["template_annotations"],
        kind: "CronJob",
        before: { kind: "CronJob" },
        after: { kind: "CronJob" },
        objectPath: ["spec", "jobTemplate", "spec", "template", "metadata", "annotations"],
        managers: ["operator"],
      }),
      { managers: ["operator"] },
    ],
  },
  leaves: {
    "the same with force": [patch({ ...TAKEN, after: { force: true } }), "outside-write"],
    "a key that is still its own": [patch({ ...TAKEN, managers: ["Terraform"] }), "configuration-edit"],
    "an edit": [patch({ from: "x", to: "y" }), "configuration-edit"],
  },
});
