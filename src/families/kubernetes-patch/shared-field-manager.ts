import type { Cure, Resource, Ruling } from "../../model/index.js";
import { defineRule, intentional, parseAddress, withoutInstanceKeys } from "../../model/index.js";
import type { KubernetesJudgement } from "../kubernetes/kubernetes.js";

const MOST_MANAGER_CHARACTERS = 100;

export const sharedFieldManager = defineRule({
  id: "shared-field-manager",
  classification: "server-applied",
  docs: {
    title: "Two resources patch one object under one field manager",
    why: "Each apply makes a field manager's keys exactly those that it sends. So two `kubernetes_labels` or `kubernetes_annotations` with the same `field_manager`, the default included, remove each other's keys.",
    fix: "Give each a `field_manager` of its own. Let the one whose keys are on the object now keep the old name. Otherwise that name goes on owning the keys, and your next edit to them conflicts.",
  },
  check({ change, facts }: KubernetesJudgement): Ruling | null {
    const { family, resource, operation } = change;
    const manager = family.managerOf(resource);
    const sharers = facts.neighbours.filter(
      (other) => other.family === family && manager !== undefined && family.managerOf(other.resource) === manager,
    );
    // Each apply makes the manager's keys exactly that resource's, so it drops whatever only the others declare.
    const rival = sharers.find(({ declared }) => operation === (declared ? "remove" : "add"));
    if (rival) {
      const name = withoutInstanceKeys(rival.resource.address);
      const evidence = [`${name} patches the same object under the same field_manager, so each undoes the other.`];
      const cure = ownManagers([resource, ...sharers.map((other) => other.resource)], manager);
      return { confidence: "proven", effect: "recurs", evidence, cure };
    }
    const { before, after } = resource.diff.child("field_manager");
    if (before == null || before === after) return null;
    return intentional("The resource moves to another field manager, and takes its own keys.", {
      reprieve: "holds-cure",
    });
  },
});

function ownManagers(sharers: readonly Resource[], shared: string | undefined): Cure {
  const holder = sharers.find(({ action }) => action === "no-op");
  const values = sharers.map((resource) => {
    const { modules, block } = parseAddress(resource.address);
    const value = ["terraform", ...modules, block.replace(/^kubernetes_/, "")]
      .join(".")
      .slice(-MOST_MANAGER_CHARACTERS);
    return { resource, value, kept: resource === holder ? shared : undefined };
  });
  const summary = "Give each of these resources a field manager of its own.";
  return { kind: "field-manager", summary, edit: "set-apart", attribute: "field_manager", values };
}
