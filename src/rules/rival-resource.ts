import { withoutInstanceKeys } from "../model/address.js";
import { declarationIn } from "../providers/neighbours.js";
import { leaveToServer } from "./cures.js";
import type { Rule } from "./rule.js";

export const rivalResource: Rule = (change, facts) => {
  if (change.operation !== "remove" || change.manifest || change.provider.readsOnlyOwnKeys(change)) return null;
  const rival = facts.neighbours.find((other) => declarationIn(other, change));
  if (!rival) return null;
  return {
    rule: "rival-resource",
    classification: "server-applied",
    confidence: "proven",
    effect: "recurs",
    evidence: [`${withoutInstanceKeys(rival.address)} declares this key on the same object, so each undoes the other.`],
    fix: leaveToServer(change, facts),
  };
};
