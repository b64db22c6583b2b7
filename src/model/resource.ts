import type { Configuration } from "./configuration.js";
import { Diff } from "./diff.js";
import { at, type Path } from "./json.js";

export type Action = "no-op" | "create" | "read" | "update" | "replace" | "delete" | "forget";

/** One resource instance in a plan. */
export interface Resource {
  address: string;
  type: string;
  managed: boolean;
  providerName: string;
  action: Action;
  actionReason: string | null;
  replacePaths: Path[];
  /** By an import block. `terraform import` leaves no mark. */
  importing: boolean;
  /** Its address before a `moved` block, if one applies in this plan. */
  movedFrom: string | null;
  diff: Diff;
  /** The last saved state against the refreshed one. */
  drift: Diff | null;
}

/** The text that an attribute has now, or will have if the resource is new. */
export function currentText({ diff }: Resource, path: Path): string | undefined {
  const value = at(diff.before, path) ?? at(diff.after, path);
  return typeof value === "string" ? value : undefined;
}

/** The resource as if it were new, with one side's values as its plan. */
export function plannedAs(resource: Resource, side: "before" | "after"): Resource {
  return { ...resource, diff: new Diff(null, resource.diff[side]) };
}

export function changesInPlace({ action }: Resource): boolean {
  return action === "update" || action === "replace";
}

export interface Plan {
  /** Sorted by address. */
  resources: Resource[];
  configuration: Configuration;
  timestamp: string | null;
  /** False after `-target` or a deferral. */
  complete: boolean;
  deferredChanges: number;
  /** What an instance depended on when it was last applied. Unlike `configuration`, this sees through locals. */
  storedDependencies(address: string): string[];
  sensitiveTexts(): Set<string>;
}
