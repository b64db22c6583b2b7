import { catalogKindOf, type KeyChange } from "../changes/key-change.js";
import type { Settings } from "../config/settings.js";
import { mapKindOf } from "../families/plain/key-maps.js";
import { parseAddress } from "../model/address.js";
import { at } from "../model/json.js";
import type { Plan } from "../plan/plan.js";
import { readIgnoreSettings } from "../providers/ignore-settings.js";
import { neighboursIn } from "../providers/neighbours.js";
import type { Facts } from "./rule.js";

export async function gatherFacts(
  plan: Plan,
  changes: readonly KeyChange[],
  settings: Settings,
): Promise<(change: KeyChange) => Facts> {
  const ignoreMatchOf = await readIgnoreSettings(plan.configuration, changes);
  const neighboursOf = neighboursIn(plan);
  return (change) => ({
    known: settings.catalog.find({
      key: change.key,
      map: mapKindOf(change.path),
      type: change.resource.type,
      kind: catalogKindOf(change),
      value: change.before ?? undefined,
      hasAnnotation: (key) => hasAnnotation(change, key),
    }),
    listedAsIntentional: settings.isIntentionalKey(change.key),
    ignoreMatch: ignoreMatchOf(change),
    neighbours: neighboursOf(change),
    inDownloadedModule: plan.configuration.isDownloaded(parseAddress(change.resource.address).modules),
  });
}

function hasAnnotation({ resource, attributes }: KeyChange, key: string): boolean {
  return attributes.some((map) => at(resource.diff.before, [...map.slice(0, -1), "annotations", key]) != null);
}
