import type { KeyChange } from "../changes/key-change.js";
import { groupBy, unique } from "../model/collections.js";
import { listAt, textAt } from "../model/json.js";
import type { Notice } from "../model/report.js";
import type { KubernetesObject } from "../providers/provider.js";
import { count, listOf } from "../text/words.js";
import { type LiveObjects, parseLiveObjects } from "./live-objects.js";
import { type Ownership, ownersOf } from "./managed-fields.js";

/** Reads live objects, from a file or from a cluster. `wanted` are the ones that have findings. */
export type LiveSource = (wanted: KubernetesObject[]) => Promise<{ objects: LiveObjects; warnings: Notice[] }>;

/** Objects that the user has read already. */
export function liveSourceFrom(text: string): LiveSource {
  const objects = parseLiveObjects(text);
  return async () => ({ objects, warnings: [] });
}

/** One key on a live object. */
export interface LiveKey extends Ownership {
  value: string | undefined;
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

export async function gatherLive(changes: readonly KeyChange[], source: LiveSource): Promise<LiveEvidence> {
  const existing = changes.filter(({ resource }) => resource.action !== "create");
  const wanted = unique(existing.flatMap(({ object }) => object ?? []));
  const { objects, warnings } = await source(wanted);
  const keys = new Map<KeyChange, LiveKey>();
  const gaps = new Map<string, keyof typeof GAPS>();
  for (const change of existing) {
    if (!change.object || !change.objectPath) continue;
    const found = objects.find(change.object);
    if ("missing" in found) {
      gaps.set(change.resource.address, found.missing);
      continue;
    }
    if (listAt(found.object, ["metadata", "managedFields"]).length === 0)
      gaps.set(change.resource.address, "no-managers");
    const path = [...change.objectPath, change.key];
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
