import { KEY, patch, rancher, ruleTable, saying, settled, typed } from "../support/rule-table.js";

const NAME = "kubernetes.io/metadata.name";
const others = [settled('kubernetes_labels.other["a"]', { labels: { [KEY]: "x" } })];

ruleTable("rival-resource", {
  takes: {
    "the removal of a rival's key": [
      typed({ from: "x", others }),
      {
        confidence: "proven",
        effect: "recurs",
        fix: { kind: "ignore-changes" },
        evidence: saying("kubernetes_labels.other declares"),
      },
    ],
    "a rival's key that the catalog knows too": [
      typed({ from: "x", others, config: { serverKeys: [{ key: KEY }] } }),
      { confidence: "proven" },
    ],
    "a rival's key on the name label": [
      rancher({
        key: NAME,
        from: "web",
        others: [
          settled("kubernetes_labels.other", {
            kind: "Namespace",
            metadata: [{ namespace: null }],
            labels: { [NAME]: "web" },
          }),
        ],
      }),
      {},
    ],
  },
  leaves: {
    "a changed value": [typed({ from: "x", to: "y", others }), "configuration-edit"],
    "a key that the neighbour does not declare": [typed({ key: "mine", from: "x", others }), "configuration-edit"],
    "the same key in another map": [typed({ map: "annotations", from: "x", others }), "configuration-edit"],
    "a patch, which removes only its own keys": [
      patch({
        from: "x",
        others,
        base: {
          api_version: "v1",
          kind: "ConfigMap",
          metadata: [{ name: "web", namespace: "shop" }],
          field_manager: "own",
        },
      }),
      "configuration-edit",
    ],
  },
});
