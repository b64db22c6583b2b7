import { defineRule, type Ruling } from "../../model/index.js";
import { leaveToWriter } from "../../rules/cures.js";
import type { KubernetesJudgement } from "./kubernetes.js";
import { isTerraform, mayBeStored, otherWriters } from "./managers.js";

export const rivalManager = defineRule({
  id: "rival-manager",
  classification: "server-applied",
  weighs: "live",
  docs: {
    title: "The plan undoes a key that another Terraform resource writes",
    why: "The live object gives the key to one of Terraform's field managers, and not to this resource's own. So another resource declares it, perhaps in another stack, and each apply undoes the other's.",
    fix: "Put the key into `ignore_changes` on the resource that manages the whole map, or declare it in one place only.",
  },
  check(judgement: KubernetesJudgement): Ruling | null {
    const { facts, verdict } = judgement;
    const others = otherWriters(judgement) ?? [];
    if (!others.some(isTerraform) || others.length !== facts.live?.managers.length) return null;
    if (verdict.confidence !== "unsure" && !mayBeStored(judgement)) return null;
    const evidence = [
      "Another Terraform resource, perhaps in another stack, writes this key, so each undoes the other.",
    ];
    return {
      confidence: "likely",
      effect: "recurs",
      writer: "Another Terraform resource",
      evidence,
      cure: leaveToWriter(judgement),
    };
  },
});
