import { cached } from "../model/collections.js";
import { isSpurious, type KeyChange, type Location, type Plan, withoutInstanceKeys } from "../model/index.js";
import { pathIn, type SourceFiles, type Workspace } from "../source/files.js";
import { Sources } from "../source/sources.js";
import type { JudgedPlan } from "./judge.js";

/** Gives each spurious finding its file and line, where the sources allow. */
export async function locateFindings(
  plan: Plan,
  judged: JudgedPlan,
  workspace: Workspace,
  files: SourceFiles,
): Promise<void> {
  if (!judged.judgements.some(({ verdict }) => isSpurious(verdict))) return;
  try {
    const sources = await Sources.open(plan, workspace, files);
    const known = new Map<string, Location | null>();
    for (const { change, finding } of judged.judgements) {
      if (!sources || !isSpurious(finding)) continue;
      const id = [withoutInstanceKeys(finding.address), finding.path, finding.key].join("\0");
      finding.location = cached(known, id, () => locationOf(change, sources, workspace));
    }
  } catch {
    // The verdict does not depend on the sources, so a file that defeats the parser costs only locations.
    judged.warnings.push({
      code: "no-locations",
      message: "The sources could not be parsed, so locations are missing.",
    });
  }
}

function locationOf({ resource, site, key }: KeyChange, sources: Sources, { repository }: Workspace): Location | null {
  const declaration = sources.declarationOf(resource.address);
  const place = declaration?.file.placeOfKey(declaration.header, site.attributes[0] ?? [], key);
  const found = place ?? (sources.unit?.source === undefined ? undefined : sources.unit.place);
  return found ? { file: pathIn(repository, found.file), line: found.line } : null;
}
