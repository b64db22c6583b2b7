import type { Settings } from "../config/settings.js";
import { familyOf } from "../families/families.js";
import { groupBy, lazy } from "../model/collections.js";
import type { Facts, KeyChange, Plan, Resource } from "../model/index.js";
import type { Evidence } from "./gather.js";

/** Gives what the rules may know of a change besides the change itself. */
export function factsFrom(plan: Plan, settings: Settings, { live, applied }: Evidence): (change: KeyChange) => Facts {
  const { configuration } = plan;
  const claimants = lazy(() =>
    groupBy(
      plan.resources.filter(({ managed, diff }) => managed && diff.after != null),
      (resource) => familyOf(resource).claimedObject?.(resource),
    ),
  );
  // Two blocks of one provider usually stand for two clusters or accounts, where the same name is another object.
  const isNeighbour = (a: Resource, b: Resource): boolean => {
    const [first, second] = [a, b].map(({ address }) => configuration.providerOf(address));
    return a.address !== b.address && (first?.name !== second?.name || first?.key === second?.key);
  };
  return (change) => {
    const { resource, site, key } = change;
    const others = (site.objectId && claimants().get(site.objectId)) || [];
    return {
      configuration,
      known: settings.catalog.find(change),
      listedAsIntentional: settings.isIntentionalKey(key),
      neighbours: others
        .filter((other) => isNeighbour(resource, other))
        .map((other) => {
          const family = familyOf(other);
          return { resource: other, family, declared: family.declarationOf?.(other, change) ?? null };
        }),
      live: live?.keyOf(change) ?? null,
      repeats: applied?.repeats(change) ?? false,
    };
  };
}
