import { defineRule, isSpurious, type Judgement, type Ruling } from "../model/index.js";
import { ADVICE } from "./cures.js";

export const authorEdit = defineRule({
  id: "author-edit",
  classification: "intentional",
  weighs: "base",
  docs: {
    title: "The author changed this key since the last apply",
    why: "The commit named with `--base` declares the key in another way than your working tree does. Without that flag, a deletion that is not yet committed counts too, for a key that would otherwise fail by its name alone.",
    fix: ADVICE.nothing,
  },
  check({ change, facts, verdict }: Judgement): Ruling | null {
    if (verdict.confidence === "proven" || verdict.reprieve || verdict.volatile || verdict.effect === "apply-fails")
      return null;
    // An edit that never lands, or that the object has already, is no less spurious for being an edit.
    if (isSpurious(verdict) && verdict.classification !== "server-applied") return null;
    if (!(facts.baseGiven || verdict.byName) || facts.history() !== "edited") return null;
    const did = { add: "added", update: "changed", remove: "deleted" }[change.operation];
    const evidence = [
      `The key was ${did} in the configuration since ${facts.baseGiven ? "the base" : "the last commit"}.`,
    ];
    return {
      confidence: "proven",
      effect: isSpurious(verdict) ? "takes-effect" : verdict.effect,
      evidence,
      cure: null,
    };
  },
});
