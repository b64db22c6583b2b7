import { declaring, entry, ruleTable, typed } from "../support/rule-table.js";

const managers = ["HashiCorp"];

function unowned(given) {
  given.options.live.metadata.managedFields[0].fieldsV1 = {};
  return given;
}

ruleTable("admission-key", {
  takes: {
    "a key that no manager owns": [
      unowned(typed({ from: "x", managers })),
      { confidence: "likely", effect: "recurs", fails: true },
    ],
  },
  leaves: {
    "an object without managedFields": [typed({ from: "x", managers: [] }), "configuration-edit"],
    "a key that has a manager": [typed({ from: "x", managers }), "configuration-edit"],
    "a key that has changed since the plan": [unowned(typed({ from: "x", live: "y", managers })), "configuration-edit"],
    "a changed value": [unowned(typed({ from: "x", to: "y", managers })), "configuration-edit"],
    "a deletion that the base shows": [
      declaring(entry(), "{}", unowned(typed({ from: "x", managers }))),
      "author-edit",
    ],
  },
});
