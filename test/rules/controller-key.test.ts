import { IMPORT, KEY, patch, rancher, ruleTable, saying, typed } from "../support/rule-table.js";

const managers = ["operator"];

ruleTable("controller-key", {
  takes: {
    "an unsure write": [
      typed({ from: "x", drifted: null, managers }),
      {
        confidence: "likely",
        effect: "unknown",
        managers,
        evidence: saying("A controller", "the key belongs to the field manager operator"),
      },
    ],
    "an unsure value": [typed({ from: "x", to: "y", drifted: "y", managers }), { fails: true }],
    "a key that a refresh has stored": [typed({ from: "x", managers }), { fails: true }],
    "an unsure write behind Rancher": [rancher({ from: "x", drifted: null, managers }), {}],
  },
  leaves: {
    "a stored key that Terraform owns too": [
      typed({ from: "x", managers: ["HashiCorp", "operator"] }),
      "configuration-edit",
    ],
    "a stored key of Helm's": [typed({ from: "x", managers: ["helm"] }), "configuration-edit"],
    "a changed value without drift": [typed({ from: "x", to: "y", managers }), "configuration-edit"],
    "a proven edit": [typed({ key: "acme.kubernetes.io/a", from: "x", managers }), "configuration-edit"],
    "a patch's own key": [patch({ from: "x", managers }), "configuration-edit"],
    "an imported key": [typed({ from: "x", managers, change: IMPORT }), "configuration-edit"],
    "a stored key behind Rancher": [rancher({ from: "x", managers }), "configuration-edit"],
    "a write that Rancher relays": [
      rancher({ from: "x", drifted: null, managers: ["rancher"] }),
      { rule: "outside-write", managers: [] },
    ],
    "a known key": [typed({ from: "x", managers, config: { serverKeys: [{ key: KEY }] } }), "catalog-key"],
    "a key that has left the object": [typed({ from: "x", drifted: null, managers, live: null }), "outside-write"],
    "an addition": [patch({ to: "x", live: "y", managers: ["Terraform"] }), { confidence: "likely" }],
    "a patch under its own manager's name": [
      patch({
        from: "x",
        to: "y",
        drifted: "y",
        managers,
        before: { field_manager: "operator" },
        after: { field_manager: "operator" },
      }),
      { classification: "intentional" },
    ],
  },
});
