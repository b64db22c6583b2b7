import { startsWith } from "../model/json.js";
import { replaceResource } from "./cures.js";
import type { Rule } from "./rule.js";

const IMMUTABLE = [
  { kind: "Job", block: "template", name: "A job's pod template", cost: "which runs the job again" },
  {
    kind: "StatefulSet",
    block: "volume_claim_template",
    name: "A volume claim template",
    cost: "which recreates its pods",
  },
];

export const immutableTemplate: Rule = (change, { known }) => {
  const { provider, resource, path } = change;
  if (provider.style !== "typed" || resource.action !== "update") return null;
  const kind = provider.kindOf(resource);
  const template = IMMUTABLE.find((entry) => entry.kind === kind && startsWith(path, ["spec", 0, entry.block]));
  // A server would write its own key into the replacement too.
  if (!template || (change.operation === "remove" && known && !known.setByPeople)) return null;
  return {
    rule: "immutable-template",
    classification: "vanished-key",
    confidence: "likely",
    effect: "recurs",
    evidence: [`${template.name} cannot be changed. The apply reports success, and the change never lands.`],
    fix: replaceResource(change, template.cost),
  };
};
