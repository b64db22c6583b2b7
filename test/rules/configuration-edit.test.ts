import { manifest, plain, ruleTable, saying, typed } from "../support/rule-table.js";

const config = { serverKeys: [{ key: "*" }] };

ruleTable("configuration-edit", {
  takes: {
    "a manifest's edit to a key that was deleted outside": [
      manifest({ declared: ["x", "y"], to: "y", drifted: "x" }),
      { confidence: "proven" },
    ],
    "a change with no other cause": [
      plain({ from: "x" }),
      { confidence: "likely", effect: "takes-effect", fix: null, evidence: saying("Nothing in the plan") },
    ],
    "a key that was deleted outside": [plain({ to: "x", drifted: "x" }), { evidence: saying("deleted outside") }],
    "a known key that left the manifest": [
      manifest({ declared: ["x"], from: "x", config }),
      { confidence: "proven", effect: "takes-effect", evidence: saying("changed in the manifest") },
    ],
    "a manifest that adopts the live value": [
      manifest({ declared: [undefined, "x"], from: "x", to: "x" }),
      { confidence: "proven", effect: "no-op" },
    ],
    "a hidden key, which only a declaration puts into state": [
      typed({ key: "acme.kubernetes.io/a", from: "x", config }),
      { confidence: "proven", evidence: saying("hides this key") },
    ],
    "a known key whose block is removed": [
      plain({ path: ["pool", 0, "labels"], from: "x", config, change: { after: { pool: [] } } }),
      { confidence: "proven", evidence: saying("block") },
    ],
    "a key that only Terraform has written": [
      typed({ from: "x", drifted: null, managers: ["HashiCorp"] }),
      { confidence: "proven", evidence: saying("own field manager", "HashiCorp") },
    ],
  },
  leaves: {
    "a known key": [plain({ from: "x", config }), "catalog-key"],
    "a key that was written outside": [plain({ from: "x", drifted: null }), "outside-write"],
  },
});
