import { familyOf } from "../families/families.js";
import { type Disruption, isSpurious, type Judgement, type Resource, startsWith } from "../model/index.js";
import { unknownPaths } from "./differences.js";

/** What applying a spurious key change costs besides noise. */
export function disruptionBy({ change, verdict }: Judgement): Disruption | null {
  if (!isSpurious(verdict) || verdict.reprieve || verdict.effect === "apply-fails") return null;
  // A key that did not cause its replacement has a reprieve.
  if (change.resource.action === "replace") return "replacement";
  return verdict.effect !== "no-op" && change.site.restartsPods ? "pod-restart" : null;
}

/** The same for a knock-on. Its pods restart only if the unknown value turns out to differ. */
export function knockOnDisruption(resource: Resource): Disruption | null {
  if (resource.action === "replace") return "replacement";
  const template = resource.managed && familyOf(resource).podTemplateOf?.(resource);
  return template && unknownPaths(resource.diff.unknownMask).some((path) => startsWith(path, template))
    ? "pod-restart"
    : null;
}
