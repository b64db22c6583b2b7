import { mapKindNamed } from "../families/plain/key-maps.js";
import { unique } from "../model/collections.js";
import { changesInPlace, type Notice, type Plan, type Resource, renderPath } from "../model/index.js";
import { count, listOf } from "../text/words.js";
import type { Dependencies } from "./dependencies.js";
import { unknownPaths } from "./differences.js";

/** Warnings about what this plan does not let anyone see. */
export function blindSpotsOf(plan: Plan, dependencies: Dependencies): Notice[] {
  const warnings: Notice[] = [];
  const maps = plan.resources.flatMap((resource) => alwaysUnknownMaps(resource, plan, dependencies));
  if (maps.length > 0) {
    const cause = "Known only after apply, with no cause in sight in this plan";
    const result = "With timestamp() or uuid() there, every plan is dirty, and a pod template restarts its pods";
    warnings.push({ code: "unknown-map", message: `${cause}: ${listOf(maps)}. ${result}.` });
  }
  if (plan.deferredChanges > 0) {
    const message = `${count(plan.deferredChanges, "deferred change")} could not be seen. Check the next plan too.`;
    warnings.push({ code: "deferred-changes", message });
  }
  if (!plan.complete) {
    const message = "The plan is incomplete, as after -target. Resources that it leaves out were not checked.";
    warnings.push({ code: "incomplete-plan", message });
  }
  return warnings;
}

function alwaysUnknownMaps(resource: Resource, plan: Plan, dependencies: Dependencies): string[] {
  if (!resource.managed || !changesInPlace(resource)) return [];
  const maps = unknownPaths(resource.diff.unknownMask).flatMap((path) => {
    const map = [path, path.slice(0, -1)].find((candidate) => mapKindNamed(candidate.at(-1)));
    const expression = map && plan.configuration.expression(resource.address, path);
    if (!map || expression === undefined || dependencies.ofExpression(resource, expression).length > 0) return [];
    return [`${resource.address} ${renderPath(map)}`];
  });
  return unique(maps);
}
