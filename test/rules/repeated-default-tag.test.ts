import { awsTag, LATER, ruleTable } from "../support/rule-table.js";

const drift = { classification: "import-drift", confidence: "proven", effect: "no-op", path: "tags", fails: true };

ruleTable("repeated-default-tag", {
  takes: {
    "a tag that tags_all has": [awsTag({ to: "x", all: ["x", "x"] }), drift],
    "the same while tags_all is unknown": [awsTag({ to: "x", all: ["x", LATER] }), drift],
  },
  leaves: {
    "a new tag": [awsTag({ to: "x" }), { classification: "intentional", change: "add" }],
    "a tag that overrides a default": [
      awsTag({ to: "x", all: ["y", "x"] }),
      { classification: "intentional", change: "update", before: "y", after: "x", path: "tags" },
    ],
    "a tag that moves to the defaults": [
      awsTag({ key: "maid_status", from: "x", all: ["x", "x"] }),
      { classification: "intentional", confidence: "proven", effect: "no-op" },
    ],
    "an edit to a default": [awsTag({ all: ["x", "y"] }), { classification: "intentional", path: "tags" }],
  },
});
