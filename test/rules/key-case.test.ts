import { declaring, ruleTable, tagged } from "../support/rule-table.js";

const swap = (given, map = "tags") =>
  tagged({ before: { [map]: { env: "x" } }, after: { [map]: { Env: "x" } }, path: [map], ...given });
const [removal, addition] = [
  { key: "env", from: "x" },
  { key: "Env", to: "x" },
];
const withBase = (base, given) => {
  const built = declaring(base, '{ Env = "x" }', swap(given));
  for (const side of [built.sources.now, built.sources.base])
    side["main.tf"] = side["main.tf"].replace("labels", "tags");
  return built;
};
const unsure = { confidence: "unsure", churns: true, fails: false };

ruleTable("key-case", {
  takes: {
    "the removal": [swap(removal), { ...unsure, classification: "server-applied" }],
    "the addition": [swap(addition), { ...unsure, classification: "import-drift" }],
    "a swap that the base declared too": [withBase('{ Env = "x" }', addition), unsure],
    "a swap that was applied before, with the same cure": [
      swap({ ...removal, repeated: true }),
      { confidence: "proven", fails: true, fix: { kind: "edit-configuration" }, configEntry: null },
    ],
  },
  leaves: {
    "another value": [swap({ ...removal, after: { tags: { Env: "y" } } }), "configuration-edit"],
    "the author's renaming, as removed": [withBase('{ env = "x" }', removal), "author-edit"],
    "the author's renaming, as added": [withBase('{ env = "x" }', addition), "author-edit"],
    "a label": [swap(removal, "labels"), "configuration-edit"],
    "AWS, where case counts": [swap({ ...removal, type: "aws_vpc" }), "configuration-edit"],
  },
});
