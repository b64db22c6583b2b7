import type { KeyChange } from "../changes/key-change.js";
import { withoutInstanceKeys } from "../model/address.js";
import type { Resource } from "../plan/resource.js";
import { declarationIn } from "../providers/neighbours.js";
import { providerOf } from "../providers/providers.js";
import { ownFieldManager } from "./cures.js";
import { type Facts, intentional, type Rule } from "./rule.js";

/** The other `kubernetes_labels` and `kubernetes_annotations` with this one's object and field manager. */
export function managerSharers({ provider, resource }: KeyChange, { neighbours }: Facts): Resource[] {
  const manager = provider.fieldManagerOf(resource);
  if (manager === undefined) return [];
  return neighbours.filter((other) => providerOf(other) === provider && provider.fieldManagerOf(other) === manager);
}

export const sharedFieldManager: Rule = (change, facts) => {
  if (change.provider.style !== "patch") return null;
  const sharers = managerSharers(change, facts);
  // Each apply makes the manager's keys exactly that resource's, so it drops whatever only the others declare.
  const rival = sharers.find((other) =>
    change.operation === "remove"
      ? declarationIn(other, change)
      : change.operation === "add" && !declarationIn(other, change),
  );
  if (rival) {
    const name = withoutInstanceKeys(rival.address);
    return {
      rule: "shared-field-manager",
      classification: "server-applied",
      confidence: "proven",
      effect: "recurs",
      evidence: [`${name} patches the same object under the same field_manager, so each undoes the other.`],
      fix: ownFieldManager(change),
    };
  }
  const { before, after } = change.resource.diff.child("field_manager");
  if (before == null || before === after) return null;
  return intentional("The resource moves to another field manager, and takes its own keys.", {
    reprieve: "holds-cure",
  });
};
