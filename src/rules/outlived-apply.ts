import { defineRule, isSpurious, type Judgement, type Ruling } from "../model/index.js";
import { ADVICE, leaveToWriter } from "./cures.js";

export const outlivedApply = defineRule({
  id: "outlived-apply",
  classification: "server-applied",
  weighs: "base",
  docs: {
    title: "The plan removes a key that no one has declared",
    why: "Neither the commit named with `--base` nor your working tree declares the key, and it was in state after the last apply. So that apply could not remove it: something writes it as the object is saved, or straight afterwards. The finding is unsure if an earlier commit declared the key, since that deletion may not have been applied.",
    fix: ADVICE.leaveToWriter,
  },
  check(judgement: Judgement): Ruling | null {
    const { change, facts, verdict } = judgement;
    const isOpen = verdict.byName || (!isSpurious(verdict) && verdict.confidence !== "proven" && !verdict.reprieve);
    const history = facts.baseGiven && isOpen && change.site.state === "live-keys" ? facts.history() : null;
    if (history !== "never-declared" && history !== "once-declared") return null;
    const evidence = ["Neither the base nor the working tree declares this key, yet it outlived the last apply."];
    if (history === "once-declared")
      evidence.push("An earlier commit deleted a key of this name, and may not have been applied.");
    const confidence = history === "once-declared" ? "unsure" : "likely";
    if (verdict.byName) return { ...verdict, confidence, byName: false, evidence: [...verdict.evidence, ...evidence] };
    return {
      confidence,
      effect: confidence === "likely" ? "recurs" : "unknown",
      evidence,
      cure: leaveToWriter(judgement),
    };
  },
});
