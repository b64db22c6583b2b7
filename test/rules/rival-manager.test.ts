import { patch, ruleTable, typed } from "../support/rule-table.js";

ruleTable("rival-manager", {
  takes: {
    "a patch's key from another stack": [
      typed({ from: "x", drifted: null, managers: ["Terraform"] }),
      { confidence: "likely", effect: "recurs", fails: true },
    ],
    "the same under a name that fix wrote, after a refresh": [
      typed({ from: "x", managers: ["terraform.labels.b"] }),
      {},
    ],
  },
  leaves: {
    "a key that this resource owns too": [
      typed({ from: "x", managers: ["HashiCorp", "terraform.labels.b"] }),
      "configuration-edit",
    ],
    "a patch that drops its own key": [patch({ from: "x", managers: ["terraform.labels.b"] }), "configuration-edit"],
    "a controller's key": [typed({ from: "x", managers: ["terraformer"] }), "controller-key"],
  },
});
