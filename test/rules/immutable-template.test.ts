import { expect } from "vitest";
import { KEY, REPLACE, ruleTable, saying, typed } from "../support/rule-table.js";

const inSpec = (block: string) => ["spec", 0, block, 0, "metadata", 0, "labels"];
const JOB = { type: "kubernetes_job_v1", path: inSpec("template") };
const config = { serverKeys: [{ key: KEY }] };

ruleTable("immutable-template", {
  takes: {
    "a job's pod template": [
      typed({ ...JOB, to: "x" }),
      {
        confidence: "likely",
        effect: "recurs",
        evidence: saying("A job's pod template"),
        fix: {
          kind: "replace",
          summary: expect.stringContaining("runs the job again"),
          snippet: "terraform apply -replace=kubernetes_job_v1.web",
        },
      },
    ],
    "a volume claim template": [
      typed({ type: "kubernetes_stateful_set", path: inSpec("volume_claim_template"), from: "x" }),
      { evidence: saying("A volume claim"), fix: { summary: expect.stringContaining("recreates") } },
    ],
    "a known key's new value": [typed({ ...JOB, from: "x", to: "y", config }), {}],
    "the removal of a known key that people set too": [typed({ ...JOB, key: "job-name", from: "x" }), {}],
    "a change that live objects cannot excuse": [
      typed({
        ...JOB,
        kind: "Job",
        apiVersion: "batch/v1",
        objectPath: ["spec", "template", "metadata", "labels"],
        to: "x",
        managers: [],
      }),
      {},
    ],
  },
  leaves: {
    "a replacement": [typed({ ...JOB, to: "x", change: REPLACE }), "configuration-edit"],
    "a job's own metadata": [typed({ type: JOB.type, to: "x" }), "configuration-edit"],
    "a deployment's pod template": [typed({ ...JOB, type: "kubernetes_deployment_v1", to: "x" }), "configuration-edit"],
    "the removal of a server's key, which a replacement would get too": [
      typed({ ...JOB, from: "x", config }),
      "catalog-key",
    ],
  },
});
