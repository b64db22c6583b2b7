import { type Applied, appliedFromPlan } from "../evidence/applied.js";
import { WrittenKeys } from "../evidence/written.js";
import { familyOf } from "../families/families.js";
import { compareText } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import type { KeyChange, MapSite, Notice, Plan } from "../model/index.js";
import type { Sources } from "../source/sources.js";

/** The first step of judging: a plan's changed keys, by address, path and key. */
export interface Extraction {
  plan: Plan;
  /** Null if its sources were not found. */
  written: WrittenKeys | null;
  changes: KeyChange[];
  warnings: Notice[];
}

export function extract(plan: Plan, sources: Sources | null = null): Extraction {
  const written = sources && new WrittenKeys(sources);
  const warnings: Notice[] = [];
  const changes = plan.resources.flatMap((resource) => {
    const family = familyOf(resource);
    const volatileKeysOf = (site: MapSite): string[] => written?.volatileKeysOf(resource, site) ?? [];
    try {
      const found = resource.managed
        ? family.changesOf({ resource, family, configuration: plan.configuration, volatileKeysOf })
        : [];
      return found.sort((a, b) => compareText(a.site.pathText, b.site.pathText) || compareText(a.key, b.key));
    } catch (error) {
      if (!(error instanceof TfchurnError)) throw error;
      const message = `A document inside ${resource.address} was not judged. ${error.message}`;
      warnings.push({ code: "unreadable-document", message });
      return [];
    }
  });
  return { plan, written, changes, warnings };
}

export function asApplied(plan: Plan): Applied {
  return appliedFromPlan(plan, extract(plan).changes);
}
