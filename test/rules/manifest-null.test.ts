import { manifest, ruleTable, saying } from "../support/rule-table.js";

ruleTable("manifest-null", {
  takes: {
    "a null whose old value is sent again": [
      manifest({ declared: ["x", null], from: "x", to: "x" }),
      {
        confidence: "proven",
        effect: "no-op",
        fails: true,
        evidence: saying("sends its old value"),
        fix: { kind: "drop-null" },
      },
    ],
    "a null that fails the apply": [
      manifest({ declared: [undefined, null] }),
      { confidence: "proven", effect: "apply-fails", evidence: saying("rejects") },
    ],
    "a null from an earlier apply, which passes": [
      manifest({ declared: [null, null], from: "x", to: "x" }),
      { confidence: "proven", effect: "no-op", churns: false, evidence: saying("earlier apply") },
    ],
  },
  leaves: {
    "a deleted entry": [manifest({ declared: ["x"], from: "x" }), "configuration-edit"],
    "a null under computed_fields": [
      manifest({ declared: ["x", null], from: "x", computed: true }),
      { classification: "intentional", effect: "takes-effect" },
    ],
    "the same for a key that is not there": [
      manifest({ declared: [undefined, null], computed: true }),
      { effect: "no-op" },
    ],
  },
});
