import { declaring, entry, KEY, LATER, plain, ruleTable, saying } from "../support/rule-table.js";

ruleTable("volatile-value", {
  takes: {
    "a value that is known only after apply": [
      declaring(null, entry('"at-${timestamp()}"'), plain({ from: "x", to: LATER })),
      {
        effect: "recurs",
        volatile: true,
        fails: false,
        location: { line: 2 },
        evidence: saying("timestamp() at stack/main.tf:2"),
      },
    ],
    "a map that is unknown as a whole": [
      declaring(null, entry("uuid()"), plain({ from: "x", change: { after: {}, after_unknown: { labels: true } } })),
      { before: "x", unknown: true },
    ],
    "a formatted plan time": [
      declaring(null, entry('formatdate("hhmm", plantimestamp())'), plain({ from: "0915", to: "0920" })),
      {},
    ],
    "a team that chooses to fail on it": [
      declaring(null, entry("uuid()"), plain({ to: LATER, config: { failOn: ["volatile"] } })),
      { fails: true, classification: "intentional" },
    ],
    "the same team's ignore": [
      declaring(
        null,
        entry("uuid()"),
        plain({ to: LATER, config: { failOn: ["volatile"], ignore: [{ key: KEY, reason: "Wanted" }] } }),
      ),
      { fails: false, suppressed: { by: "ignore" } },
    ],
  },
  leaves: {
    "a value from another resource": [
      declaring(null, entry("time_static.a.id"), plain({ from: "x", to: LATER })),
      "configuration-edit",
    ],
    "an edit beside such a key": [
      declaring(null, `merge(${entry()}, { at = plantimestamp() })`, plain({ to: "x" })),
      "configuration-edit",
    ],
    "a branch that is not taken": [
      declaring(null, entry('false ? uuid() : "x"'), plain({ to: "x" })),
      "configuration-edit",
    ],
  },
});
