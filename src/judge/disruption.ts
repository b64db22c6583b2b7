import { inPodTemplate } from "../changes/key-change.js";
import { startsWith } from "../model/json.js";
import type { Disruption } from "../model/report.js";
import type { Resource } from "../plan/resource.js";
import { providerOf } from "../providers/providers.js";
import { isSpurious, type Judgement } from "../rules/rule.js";
import { unknownPaths } from "./differences.js";

const ROLLING_KINDS: ReadonlySet<string | null> = new Set(["Deployment", "StatefulSet", "DaemonSet"]);

function rollsPods(resource: Resource): boolean {
  return ROLLING_KINDS.has(providerOf(resource).kindOf(resource));
}

/** What applying a spurious key change costs besides noise. */
export function disruptionBy({ change, verdict }: Judgement): Disruption | null {
  if (!isSpurious(verdict) || verdict.reprieve || verdict.effect === "apply-fails") return null;
  // A key that did not cause its replacement has a reprieve.
  if (change.resource.action === "replace") return "replacement";
  return verdict.effect !== "no-op" && inPodTemplate(change) && rollsPods(change.resource) ? "pod-restart" : null;
}

/** The same for a knock-on. Its pods restart only if the unknown value turns out to differ. */
export function knockOnDisruption(resource: Resource): Disruption | null {
  if (resource.action === "replace") return "replacement";
  const templates = [
    ["spec", 0, "template"],
    ["manifest", "spec", "template"],
  ];
  const unknown = unknownPaths(resource.diff.unknownMask);
  const inTemplate = unknown.some((path) => templates.some((template) => startsWith(path, template)));
  return resource.managed && inTemplate && rollsPods(resource) ? "pod-restart" : null;
}
