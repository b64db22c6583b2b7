import { dirname } from "node:path";
import type { StackNames } from "../gate/baseline.js";
import { isInside } from "../io/workspace.js";
import { groupBy } from "../model/collections.js";
import { pathIn } from "../source/files.js";
import type { PlanInput } from "./inputs.js";

export type Placed = Pick<PlanInput, "file" | "position" | "workspace">;

/** A plan's stack is its root module's path in the repository, with its file's name where a run has several there. */
export function stackNames(plans: readonly Placed[]): Map<Placed, StackNames> {
  const stackOf = ({ workspace }: Placed): string => pathIn(workspace.repository, workspace.root);
  const names = new Map<Placed, StackNames>();
  for (const [plain, sharers] of groupBy(plans, stackOf)) {
    const base = baseFolderOf(sharers);
    for (const plan of sharers) {
      const file = plan.file === null ? "stdin" : pathIn(base, plan.file);
      const name = plan.position > 1 ? `${file}#${plan.position}` : file;
      const withFile = plain === "." ? name : `${plain}:${name}`;
      names.set(plan, { own: sharers.length > 1 ? withFile : plain, plain, withFile });
    }
  }
  return names;
}

/** A plan's path in the repository, or null if it lies outside. */
export function fileInRepository({ file, workspace: { repository } }: Placed): string | null {
  return file && isInside(repository, file) ? pathIn(repository, file) : null;
}

// Names must not depend on where the checkout is, so plans outside it count from the folder that holds them all.
function baseFolderOf(plans: readonly Placed[]): string {
  const files = plans.flatMap(({ file }) => file ?? []);
  const { root = "", repository = "" } = plans[0]?.workspace ?? {};
  if (files.every((file) => isInside(repository, file))) return root;
  let folder = dirname(files[0] ?? root);
  while (folder !== dirname(folder) && !files.every((file) => isInside(folder, file))) folder = dirname(folder);
  return folder;
}
