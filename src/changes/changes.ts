import { compareText } from "../collections.js";
import { renderPath } from "../plan/json.js";
import type { Plan } from "../plan/plan.js";
import { providerOf } from "../providers/providers.js";
import { type KeyChange, operationOf } from "./key-change.js";

/** Every changed key in the plan, by address, path and key. */
export async function keyChangesOf(plan: Plan): Promise<KeyChange[]> {
  const all: KeyChange[] = [];
  for (const resource of plan.resources) {
    if (!resource.managed) continue;
    const provider = providerOf(resource);
    const reading = provider.changesOf(resource);
    const found = Array.isArray(reading) ? reading : await reading;
    if (found.length === 0) continue;
    const object = provider.objectOf(resource);
    const changes = found.map((change) =>
      Object.assign(change, {
        resource,
        provider,
        object,
        operation: operationOf(change),
        pathText: renderPath(change.path),
        spellings: provider.spellingsOf(resource, change.path, plan.configuration),
        objectPath: provider.objectPathOf(change.path),
      }),
    );
    changes.sort((a, b) => compareText(a.pathText, b.pathText) || compareText(a.key, b.key));
    for (const change of changes) all.push(change);
  }
  return all;
}
