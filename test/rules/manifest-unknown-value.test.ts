import { LATER, manifest, ruleTable } from "../support/rule-table.js";

ruleTable("manifest-unknown-value", {
  takes: {
    "an unknown value beside the old one": [
      manifest({ declared: ["x", LATER], from: "x", to: "x" }),
      {
        confidence: "likely",
        effect: "apply-fails",
        fix: { snippet: 'computed_fields = ["metadata.annotations", "metadata.labels", "spec.labels"]' },
      },
    ],
    "the same with a list of the user's own": [
      manifest({ declared: ["x", LATER], from: "x", to: "x", after: { computed_fields: ["status"] } }),
      { fix: { snippet: 'computed_fields = ["status", "spec.labels"]' } },
    ],
  },
  leaves: {
    "a map that is computed already": [
      manifest({ declared: ["x", LATER], from: "x", computed: true }),
      "configuration-edit",
    ],
    "a known value": [manifest({ declared: ["x", "y"], from: "x", to: "y" }), "configuration-edit"],
  },
});
