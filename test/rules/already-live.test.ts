import { LATER, ruleTable, saying, typed } from "../support/rule-table.js";

ruleTable("already-live", {
  takes: {
    "an addition that the object has": [
      typed({ to: "x", live: "x", managers: [] }),
      { confidence: "proven", effect: "no-op", evidence: saying("already has", "wipes"), fix: { kind: "apply-once" } },
    ],
  },
  leaves: {
    "another value": [
      typed({ to: "x", live: "y", managers: [] }),
      { confidence: "proven", evidence: saying("another value") },
    ],
    "a key that the object lacks": [
      typed({ to: "x", managers: [] }),
      { confidence: "proven", evidence: saying("does not have") },
    ],
    "an unknown value": [typed({ to: LATER, live: "x", managers: [] }), { confidence: "likely" }],
    "a changed value": [typed({ from: "y", to: "x", live: "x", managers: [] }), { confidence: "likely" }],
  },
});
