import { plain, ruleTable, typed } from "../support/rule-table.js";

const UUID = "5f0c1b7e-93d2-4c1a-8e57-0a6b2f4d9c13";
const rows = (values, expected) =>
  Object.fromEntries(values.map((from) => [from, [plain({ from, drifted: null }), expected]]));

ruleTable("machine-value", {
  takes: {
    ...rows(
      [
        "5F0C1B7E-93d2-4c1a-8e57-0a6b2f4d9c13",
        "2026-12-25T17:03:36Z",
        "2026-12-25 17:03:36.120 +0000 UTC",
        "20261225T170336Z",
        "2026-12-25T17-03-36",
        "1798211312",
        "1798211312481",
        `sha256:${"9f86d081".repeat(8)}`,
        "d41d8cd98f00b204e9800998ecf8427e",
      ],
      { confidence: "likely", fails: true },
    ),
    "an overwritten value": [plain({ from: UUID, to: "x", drifted: "x" }), {}],
  },
  leaves: {
    ...rows(
      [
        "2027-01-31",
        "OPS-48213",
        "2027-01-31T00:00:00Z",
        "2027-01-31T23:59:59Z",
        "2027-01-31T18:30:00+01:00",
        "2027-01-31 18:05",
        "1800000000",
        "123456789012",
        "deadbeef",
        `see ${UUID}`,
      ],
      "outside-write",
    ),
    "a value without drift, since people compute checksums too": [plain({ from: UUID }), "configuration-edit"],
    "a value that live objects give to a person": [
      typed({ from: UUID, drifted: null, managers: ["kubectl-edit"] }),
      "hand-edit",
    ],
  },
});
