import { manifest, ruleTable, saying, typed } from "../support/rule-table.js";

const config = { intentionalKeys: ["acme.dev/*"] };

ruleTable("intentional-key", {
  takes: {
    "a listed key, whatever the evidence": [
      typed({ from: "x", drifted: null, managers: ["operator"], repeated: true, config }),
      {
        classification: "intentional",
        confidence: "likely",
        effect: "takes-effect",
        evidence: saying("intentionalKeys", "operator"),
      },
    ],
    "a listed key before a family's own rule": [manifest({ from: "x", config }), { fails: false }],
  },
  leaves: {
    "another key": [typed({ key: "other", from: "x", drifted: null, config }), "outside-write"],
  },
});
