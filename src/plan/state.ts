import { listAt, textAt } from "../model/index.js";

/** The resources of `prior_state` or `planned_values`, from one module down, by address. */
export function resourcesIn(module: unknown, found = new Map<string, unknown>()): Map<string, unknown> {
  for (const resource of listAt(module, ["resources"])) found.set(textAt(resource, ["address"]) ?? "", resource);
  for (const child of listAt(module, ["child_modules"])) resourcesIn(child, found);
  return found;
}
