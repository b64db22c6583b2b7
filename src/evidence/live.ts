import { groupBy } from "../model/collections.js";
import { type ClusterObject, type KeyChange, type LiveKey, listAt, type Notice, textAt } from "../model/index.js";
import { count, listOf } from "../text/words.js";
import { type LiveObjects, parseLiveObjects } from "./live-objects.js";
import { ownersOf } from "./managed-fields.js";

/** Reads live objects, from a file or from a cluster. `wanted` are the ones that have findings. */
export type LiveSource = (wanted: ClusterObject[]) => Promise<Fetched>;

export interface Fetched {
  objects: LiveObjects;
  warnings: Notice[];
}

/** Objects that the user has read already. */
export function liveSourceFrom(text: string): LiveSource {
  const objects = parseLiveObjects(text);
  return async () => ({ objects, warnings: [] });
}

export interface LiveEvidence {
  keyOf(change: KeyChange): LiveKey | null;
  warnings: Notice[];
}

const GAPS = {
  absent: { code: "live-object-missing", problem: "No live object was found" },
  "other-uid": {
    code: "live-uid-differs",
    problem: "The live object has another uid (it was recreated, or is in another cluster), so it is no evidence",
  },
  "no-managers": {
    code: "live-without-managed-fields",
    problem: "The live object has no managedFields (add --show-managed-fields), so it names no writers",
  },
};

function existing(changes: readonly KeyChange[]): KeyChange[] {
  return changes.filter(({ resource }) => resource.action !== "create");
}

export function objectsBehind(changes: readonly KeyChange[]): ClusterObject[] {
  return existing(changes).flatMap(({ site }) => site.object ?? []);
}

export function compareWithLive(changes: readonly KeyChange[], { objects, warnings }: Fetched): LiveEvidence {
  const keys = new Map<KeyChange, LiveKey>();
  const gaps = new Map<string, keyof typeof GAPS>();
  for (const change of existing(changes)) {
    const { object, objectPath } = change.site;
    if (!object || !objectPath) continue;
    const found = objects.find(object);
    if ("missing" in found) {
      gaps.set(change.resource.address, found.missing);
      continue;
    }
    if (listAt(found.object, ["metadata", "managedFields"]).length === 0)
      gaps.set(change.resource.address, "no-managers");
    const path = [...objectPath, change.key];
    const value = textAt(found.object, path);
    keys.set(change, { value, ...ownersOf(found.object, path) });
  }
  const gapWarnings = [...groupBy(gaps, ([, gap]) => gap)].map(([gap, entries]) => {
    const addresses = entries.map(([address]) => address);
    const subject = `${count(addresses.length, "resource")}: ${listOf(addresses)}`;
    return { code: GAPS[gap].code, message: `${GAPS[gap].problem}. The plan's verdict stands for ${subject}.` };
  });
  return { keyOf: (change) => keys.get(change) ?? null, warnings: [...warnings, ...gapWarnings] };
}
