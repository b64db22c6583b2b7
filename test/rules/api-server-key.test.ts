import { LATER, manifest, patch, REPLACE, rancher, ruleTable, typed } from "../support/rule-table.js";

const key = "kubernetes.io/metadata.name";
const NAMESPACE = { type: "kubernetes_namespace_v1", key };

ruleTable("api-server-key", {
  takes: {
    "its removal": [
      rancher({ key, from: "web" }),
      { confidence: "proven", effect: "recurs", fix: { kind: "ignore-changes" } },
    ],
    "another value": [typed({ ...NAMESPACE, from: "web", to: "other" }), { fails: true }],
    "its removal in a replacement": [rancher({ key, from: "web", change: REPLACE }), { churns: false }],
  },
  leaves: {
    "another key": [rancher({ from: "web" }), "configuration-edit"],
    "the right value": [typed({ ...NAMESPACE, to: "web" }), "configuration-edit"],
    "an unknown value": [typed({ ...NAMESPACE, from: "web", to: LATER }), "configuration-edit"],
    "a namespace that is renamed": [
      typed({ ...NAMESPACE, from: "web", to: "other", change: REPLACE }),
      "configuration-edit",
    ],
    "a declaration that is deleted": [typed({ ...NAMESPACE, from: "web" }), "configuration-edit"],
    "a patch that stops declaring it": [
      patch({ key, from: "web", before: { kind: "Namespace" } }),
      "configuration-edit",
    ],
    "a manifest that is replaced": [
      manifest({ key, kind: "Namespace", at: ["metadata", "labels"], from: "web", change: REPLACE }),
      "catalog-key",
    ],
  },
});
