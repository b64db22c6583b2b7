import { expect } from "vitest";
import { manifest, patch, plain, ruleTable, saying, typed } from "../support/rule-table.js";

ruleTable("outside-write", {
  takes: {
    "a removal after drift": [
      typed({ from: "x", drifted: null }),
      {
        confidence: "unsure",
        effect: "unknown",
        fails: false,
        evidence: saying("written outside", "; --cluster or --applied tells"),
      },
    ],
    "a value that is put back": [
      plain({ from: "x", to: "y", drifted: "y" }),
      { evidence: saying("written outside", "; --applied tells") },
    ],
    "a manifest's stored key, without drift": [
      manifest({ imported: true, from: "x" }),
      { evidence: saying("does not declare", "look alike") },
    ],
    "a patch's key, with advice that fits": [
      patch({ from: "x", to: "y", drifted: "y", after: { force: true } }),
      { fix: { summary: expect.stringMatching(/^Stop declaring/) } },
    ],
  },
  leaves: {
    "a removal without drift": [typed({ from: "x" }), "configuration-edit"],
    "a manifest's key that is put back": [manifest({ declared: ["x", "x"], to: "x" }), "configuration-edit"],
  },
});
