import {
  type Entry,
  entriesOf,
  findMaps,
  isBlockList,
  keysUnknown,
  type LabelMap,
} from "../families/plain/key-maps.js";
import type { Diff } from "../model/diff.js";
import { at } from "../model/json.js";
import type { Resource } from "../plan/resource.js";
import type { ProviderChange } from "./key-change.js";

export function changesInPlace({ action }: Resource): boolean {
  return action === "update" || action === "replace";
}

/** The key changes of a resource whose maps have no mirrors. */
export function plainChanges(resource: Resource): ProviderChange[] {
  if (!changesInPlace(resource)) return [];
  const maps = findMaps(resource.diff, { pairByName: true, unchanged: false });
  return maps.flatMap((map) => changesInMap(map, resource.drift));
}

export function changesInMap(map: LabelMap, drift: Diff | null): ProviderChange[] {
  if (keysUnknown(map.diff)) return [];
  const { path, priorPath, blockRemoved } = map;
  // A block that is new in this plan has no past to drift from.
  const drifted = drift && at(drift.after, priorPath) !== undefined ? entriesOf(drift.at(priorPath)) : null;
  const entries = entriesOf(map.diff);
  const mapWasEmpty = [...entries.values()].every(({ before }) => before == null);
  const ofMap = { path, attributes: [path], blockRemoved, blockList: isBlockList(map.diff), mapWasEmpty };
  const changes: ProviderChange[] = [];
  for (const [key, entry] of entries) {
    const before = entry.before ?? undefined;
    const after = entry.after ?? undefined;
    if (before === after) continue;
    const outsideEntry = drifted?.get(key);
    const sensitive = entry.sensitive || (outsideEntry?.sensitive ?? false);
    const outside = outsideChange(outsideEntry);
    changes.push({ key, before, after, sensitive, outside, ...ofMap });
  }
  return changes;
}

export function outsideChange(drifted: Entry | undefined): ProviderChange["outside"] {
  if (!drifted || (drifted.before ?? null) === (drifted.after ?? null)) return null;
  return drifted.after == null ? "deleted" : "written";
}
