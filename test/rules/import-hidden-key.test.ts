import { expect } from "vitest";
import { IMPORT, LATER, providerWith, ruleTable, saying, typed } from "../support/rule-table.js";

const key = "acme.kubernetes.io/key";
const plan = providerWith("kubernetes_config_map_v1", { ignore_labels: { constant_value: ["key$"] } });

ruleTable("import-hidden-key", {
  takes: {
    "a hidden key under an import block": [
      typed({ key, to: "x", change: IMPORT }),
      {
        confidence: "likely",
        effect: "unknown",
        evidence: saying("being imported", "--cluster", "wipes"),
        fix: {
          kind: "apply-once",
          snippet:
            "kubectl get configmap/web --namespace=shop -o 'jsonpath={.metadata.labels.acme\\.kubernetes\\.io/key}'",
        },
      },
    ],
    "one after terraform import": [
      typed({
        type: "kubernetes_deployment_v1",
        key,
        to: "x",
        before: { wait_for_rollout: null, metadata: [{ labels: { a: "1" } }] },
        after: { wait_for_rollout: true },
      }),
      {
        evidence: saying("terraform import", "--cluster"),
        fix: { snippet: expect.stringContaining(" deployment.apps/web ") },
      },
    ],
    "a key that the provider is told to ignore": [typed({ to: "x", change: IMPORT, plan }), {}],
    "an Argo CD key, with no command to offer": [
      typed({ type: "argocd_application", key, to: "x", change: IMPORT }),
      { evidence: saying("being imported", "--cluster"), fix: { snippet: "" } },
    ],
  },
  leaves: {
    "a key that the provider shows": [typed({ to: "x", change: IMPORT }), "configuration-edit"],
    "a resource that is not imported": [typed({ key, to: "x" }), "configuration-edit"],
    "an unknown value": [typed({ key, to: LATER, change: IMPORT }), "configuration-edit"],
    "a changed value": [typed({ key, from: "x", to: "y", change: IMPORT }), "configuration-edit"],
    "a pod template, where nothing is hidden": [
      typed({ path: ["spec", 0, "template", 0, "metadata", 0, "labels"], to: "x", change: IMPORT, plan }),
      "configuration-edit",
    ],
  },
});
