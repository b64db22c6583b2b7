import { defineRule, intentional, isSpurious, type Ruling } from "../../model/index.js";
import { ADVICE, leaveToWriter } from "../../rules/cures.js";
import type { KubernetesJudgement } from "./kubernetes.js";
import { arePeople, otherWriters } from "./managers.js";

export const controllerKey = defineRule({
  id: "controller-key",
  classification: "server-applied",
  weighs: "live",
  docs: {
    title: "The plan undoes a key that a controller owns in the cluster",
    why: "The live object gives the key to a field manager that is neither Terraform nor a person's tool.",
    fix: ADVICE.leaveToWriter,
  },
  check(judgement: KubernetesJudgement): Ruling | null {
    const { change, facts, verdict } = judgement;
    const others = otherWriters(judgement);
    if (others?.length === 0) return intentional("Only Terraform has written this key.", { confidence: "proven" });
    if (!others || arePeople(others)) return null;
    // A refresh may have stored a controller's key, which then shows no drift. Helm writes only when someone runs it.
    const storedByRefresh =
      verdict.confidence === "likely" &&
      !isSpurious(verdict) &&
      change.operation === "remove" &&
      others.length === facts.live?.managers.length &&
      !others.includes("helm") &&
      change.site.state !== "declared-keys" &&
      !change.family.relay &&
      !change.family.wasImported(change.resource);
    if (verdict.confidence !== "unsure" && !storedByRefresh) return null;
    const evidence = ["A controller wrote this key, and this plan undoes that."];
    return { confidence: "likely", effect: "unknown", evidence, cure: leaveToWriter(judgement) };
  },
});
