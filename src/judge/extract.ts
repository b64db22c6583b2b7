import { familyOf } from "../families/families.js";
import { compareText } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import type { KeyChange, Notice, Plan } from "../model/index.js";

/** The first step of judging: a plan's changed keys, by address, path and key. */
export interface Extraction {
  plan: Plan;
  changes: KeyChange[];
  warnings: Notice[];
}

export function extract(plan: Plan): Extraction {
  const warnings: Notice[] = [];
  const changes = plan.resources.flatMap((resource) => {
    const family = familyOf(resource);
    try {
      const found = resource.managed ? family.changesOf({ resource, family, configuration: plan.configuration }) : [];
      return found.sort((a, b) => compareText(a.site.pathText, b.site.pathText) || compareText(a.key, b.key));
    } catch (error) {
      if (!(error instanceof TfchurnError)) throw error;
      const message = `A document inside ${resource.address} was not judged. ${error.message}`;
      warnings.push({ code: "unreadable-document", message });
      return [];
    }
  });
  return { plan, changes, warnings };
}
