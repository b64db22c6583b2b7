import { KEY, plain, ruleTable, saying } from "../support/rule-table.js";

const google = (given) => plain({ type: "google_any", after: { effective_labels: { [KEY]: "x" } }, ...given });

ruleTable("import-effective-label", {
  takes: {
    "a label that is live already": [
      google({ to: "x", before: { effective_labels: { [KEY]: "x" } } }),
      { confidence: "proven", effect: "no-op", fix: { kind: "apply-once" } },
    ],
  },
  leaves: {
    "another live value": [google({ to: "x", before: { effective_labels: { [KEY]: "y" } } }), "configuration-edit"],
    "a label that moves from the defaults": [
      google({ to: "x", before: { effective_labels: { [KEY]: "x" }, terraform_labels: { [KEY]: "x" } } }),
      { effect: "no-op", evidence: saying("default_labels") },
    ],
    "a changed value": [
      google({ from: "y", to: "x", before: { effective_labels: { [KEY]: "x" } } }),
      "configuration-edit",
    ],
    "a map without mirrors": [plain({ type: "google_any", to: "x" }), "configuration-edit"],
  },
});
