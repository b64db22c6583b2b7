import { UNKNOWN } from "../families/plain/key-maps.js";
import { computedFields } from "./cures.js";
import type { Rule } from "./rule.js";

export const manifestUnknownValue: Rule = (change) => {
  if (change.manifest?.declared.after !== UNKNOWN || typeof change.manifest.stored.after !== "string") return null;
  return {
    rule: "manifest-unknown-value",
    classification: "vanished-key",
    confidence: "likely",
    effect: "apply-fails",
    evidence: ["The value is known only after apply, yet the provider plans the old one. A new value fails the apply."],
    fix: computedFields(change),
  };
};
