import { manifest, ruleTable } from "../support/rule-table.js";

ruleTable("import-manifest", {
  takes: {
    "a declared key that the object has": [
      manifest({ imported: true, declared: [undefined, "x"], from: "x", to: "x" }),
      { confidence: "proven", effect: "no-op", fix: { kind: "apply-once" } },
    ],
  },
  leaves: {
    "another value": [
      manifest({ imported: true, declared: [undefined, "y"], from: "x", to: "y" }),
      { before: "x", classification: "intentional" },
    ],
    "a manifest that is not imported": [
      manifest({ declared: [undefined, "x"], from: "x", to: "x" }),
      "configuration-edit",
    ],
    "a key that only the plan adds": [manifest({ imported: true, to: "x" }), "configuration-edit"],
  },
});
