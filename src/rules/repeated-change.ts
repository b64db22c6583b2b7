import { defineRule, isSpurious, type Judgement, noted, type Ruling } from "../model/index.js";
import { editConfiguration, leaveToWriter } from "./cures.js";

const REPEATED = "The applied plan held the same change. That is proof, assuming that it was applied.";

export const repeatedChange = defineRule({
  id: "repeated-change",
  classification: "server-applied",
  weighs: "applied",
  docs: {
    title: "A change that was applied is planned again",
    why: "The plan given with `--applied` held the same change to the same key. If that plan was applied, this is churn under any provider. A key that is added again and again is a vanished key.",
    fix: "Leave the key to its writer, and add the printed entry to `serverKeys` in your config. If the server drops the key, delete it from the configuration.",
  },
  check(judgement: Judgement): Ruling | null {
    const { change, facts, verdict } = judgement;
    if (!facts.repeats || verdict.reprieve) return null;
    const proof = {
      confidence: "proven",
      effect: verdict.effect === "apply-fails" ? "apply-fails" : "recurs",
    } as const;
    const causeIsKnown = verdict.confidence !== "unsure" || change.otherCase !== undefined;
    if (isSpurious(verdict) && causeIsKnown) return { ...noted(verdict, REPEATED), ...proof };
    if (change.operation !== "add") {
      const evidence = ["Something writes this key again after each apply.", REPEATED];
      return { ...proof, evidence, cure: leaveToWriter(judgement) };
    }
    return {
      ...proof,
      classification: "vanished-key",
      evidence: ["The server or the provider drops this key after each apply.", REPEATED],
      cure: editConfiguration("Delete the key from the configuration, or set it where the server keeps it."),
    };
  },
});
