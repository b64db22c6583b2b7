import { declaring, entry, plain, REPLACE, ruleTable, typed } from "../support/rule-table.js";

ruleTable("never-landed", {
  takes: {
    "an addition that both sides declare": [
      declaring(entry(), entry(), plain({ to: "x" })),
      { confidence: "unsure", fails: false, churns: true },
    ],
    "a value that both sides declare": [declaring(entry(), entry(), plain({ from: "y", to: "x" })), {}],
  },
  leaves: {
    "a key that was deleted outside": [
      declaring(entry(), entry(), plain({ to: "x", drifted: "x" })),
      "configuration-edit",
    ],
    "a value from outside the repository": [
      declaring(entry("var.a"), entry("var.a"), plain({ from: "y", to: "x" })),
      "configuration-edit",
    ],
    "a replacement": [declaring(entry(), entry(), plain({ to: "x", change: REPLACE })), "configuration-edit"],
    "a key that the live object has": [
      declaring(entry(), entry(), typed({ to: "x", live: "x", managers: [] })),
      "already-live",
    ],
  },
});
