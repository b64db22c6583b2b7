import { type CatalogEntry, defineRule, type Judgement, type KeyChange, type Ruling } from "../model/index.js";
import { ADVICE, leaveToWriter } from "./cures.js";

export const catalogKey = defineRule({
  id: "catalog-key",
  classification: "server-applied",
  docs: {
    title: "The plan undoes a key that a known server or tool writes",
    why: "tfchurn's catalog, or `serverKeys` in your config, expects this key in this map on this kind of object. If people declare the key too, it counts only when the plan shows that it was written outside Terraform.",
    fix: ADVICE.leaveToWriter,
  },
  check(judgement: Judgement): Ruling | null {
    const { change, facts } = judgement;
    const { known } = facts;
    if (!known || change.operation === "add" || change.site.state === "declared-keys") return null;
    const outside = change.outside === "written";
    // After an import, state holds what the object has, and nothing that this configuration once declared.
    const imported = change.family.wasImported(change.resource);
    if (!outside && (change.operation !== "remove" || (known.setByPeople && !(imported && known.tracksOwner))))
      return null;
    const evidence = [writtenBy(known, change)];
    if (outside) evidence.push("The plan's drift shows that it was written outside Terraform.");
    if (known.harm && change.operation === "remove") evidence.push(`Removing it ${known.harm}.`);
    if (change.obstacle) evidence.push(change.obstacle);
    const returning = known.comesBack === undefined ? "unknown" : known.comesBack ? "recurs" : "takes-effect";
    const effect = change.obstacle ? "apply-fails" : returning;
    return {
      confidence: "likely",
      effect,
      evidence,
      cure: leaveToWriter(judgement),
      byName: !outside && !imported && change.site.state === "live-keys",
    };
  },
});

export function writtenBy({ writer, source }: CatalogEntry, { site }: KeyChange): string {
  return `${writer} writes this ${site.kind}${source === null ? ", as your config says" : ""}.`;
}
