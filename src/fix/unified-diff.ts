import { pathIn } from "../source/files.js";
import type { FileChange } from "./fix.js";

/** With git's headers, which make the paths count from the repository's root. */
export async function unifiedDiff(changes: readonly FileChange[], repository: string): Promise<string> {
  const { formatPatch, structuredPatch } = await import("diff");
  const patches = changes.map(({ path, before, after }) => {
    const name = pathIn(repository, path);
    const patch = structuredPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, { context: 3 });
    return formatPatch({ ...patch, isGit: true });
  });
  return patches.join("");
}
