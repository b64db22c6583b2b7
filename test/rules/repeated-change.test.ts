import { KEY, manifest, plain, ruleTable, saying, typed } from "../support/rule-table.js";

const config = { serverKeys: [{ key: KEY }] };

ruleTable("repeated-change", {
  takes: {
    "a removal": [
      typed({ from: "x", repeated: true }),
      {
        classification: "server-applied",
        confidence: "proven",
        effect: "recurs",
        evidence: saying("writes this key again", "applied plan"),
        configEntry: { key: KEY, map: "label", kinds: ["ConfigMap"], comesBack: true },
      },
    ],
    "an unsure write": [
      plain({ from: "x", drifted: null, repeated: true }),
      { fails: true, configEntry: { types: ["any_thing"] } },
    ],
    "a known key's changed value, which needs no entry": [
      plain({ from: "x", to: "y", repeated: true, config }),
      { configEntry: null },
    ],
    "an addition": [
      plain({ to: "x", repeated: true }),
      {
        classification: "vanished-key",
        configEntry: null,
        evidence: saying("drops", "applied plan"),
        fix: { kind: "edit-configuration" },
      },
    ],
  },
  leaves: {
    "a change that never lands, which no server's key explains": [
      typed({
        type: "kubernetes_job_v1",
        path: ["spec", 0, "template", 0, "metadata", 0, "labels"],
        from: "x",
        repeated: true,
      }),
      { rule: "immutable-template", configEntry: null },
    ],
    "a change that is planned once": [plain({ from: "x" }), "configuration-edit"],
    "a known key, which it proves": [
      plain({ from: "x", repeated: true, config }),
      { rule: "catalog-key", confidence: "proven", effect: "recurs", configEntry: null },
    ],
    "a controller's key, which it teaches": [
      typed({ from: "x", managers: ["operator"], repeated: true }),
      { rule: "controller-key", configEntry: { key: KEY } },
    ],
    "an apply that fails, which stays one": [
      manifest({ from: "x", repeated: true }),
      { effect: "apply-fails", configEntry: null },
    ],
  },
});
