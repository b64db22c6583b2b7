import { compareText } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import { renderPath } from "../model/json.js";
import type { Notice } from "../model/report.js";
import type { Plan } from "../plan/plan.js";
import type { Resource } from "../plan/resource.js";
import { providerOf } from "../providers/providers.js";
import { type KeyChange, operationOf, type ProviderChange } from "./key-change.js";

/** Every changed key in the plan, by address, path and key. */
export function keyChangesOf(plan: Plan, warnings: Notice[] = []): KeyChange[] {
  const all: KeyChange[] = [];
  for (const resource of plan.resources) {
    if (!resource.managed) continue;
    const provider = providerOf(resource);
    const found = readChanges(resource, warnings);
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

function readChanges(resource: Resource, warnings: Notice[]): ProviderChange[] {
  try {
    return providerOf(resource).changesOf(resource);
  } catch (error) {
    if (!(error instanceof TfchurnError)) throw error;
    const message = `The YAML of ${resource.address} was not judged. ${error.message}`;
    warnings.push({ code: "unreadable-document", message });
    return [];
  }
}
