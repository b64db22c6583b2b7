import type { CatalogEntry } from "../catalog/entry.js";
import type { KeyChange } from "../changes/key-change.js";
import { mapKindOf } from "../families/plain/key-maps.js";
import type { Effect } from "../model/report.js";
import { leaveToServer } from "./cures.js";
import { overridesOwners } from "./manifest-ownership.js";
import type { Rule } from "./rule.js";

export function writtenBy({ writer, source }: CatalogEntry, { path }: KeyChange): string {
  return `${writer} writes this ${mapKindOf(path)}${source === null ? ", as your config says" : ""}.`;
}

export const catalogKey: Rule = (change, facts) => {
  const { known } = facts;
  if (!known || change.operation === "add" || change.provider.readsOnlyOwnKeys(change)) return null;
  const outside = change.outside === "written";
  if (!outside && (change.operation !== "remove" || known.setByPeople)) return null;
  const evidence = [writtenBy(known, change)];
  if (outside) evidence.push("The plan's drift shows that it was written outside Terraform.");
  if (known.harm && change.operation === "remove") evidence.push(`Removing it ${known.harm}.`);
  const effect = effectOf(known, change);
  if (effect === "apply-fails") evidence.push("A manifest cannot remove a key that another field manager owns.");
  const fix = leaveToServer(change, facts);
  return { rule: "catalog-key", classification: "server-applied", confidence: "likely", effect, evidence, fix };
};

function effectOf({ comesBack }: CatalogEntry, change: KeyChange): Effect {
  if (change.manifest && !overridesOwners(change)) return "apply-fails";
  return comesBack === undefined ? "unknown" : comesBack ? "recurs" : "takes-effect";
}
