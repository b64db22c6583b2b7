import { familyOf } from "../families/families.js";
import { entriesOf } from "../families/plain/key-maps.js";
import { append, cached, lazy } from "../model/collections.js";
import type { KeyMatch, MapSite, Plan, ProviderBlock, Resource } from "../model/index.js";
import { Diff } from "../model/index.js";
import { declaredMap, keyIn } from "../source/declared.js";
import type { Trace } from "../source/trace.js";

export interface Holder {
  resource: Resource;
  key: string;
  site: Pick<MapSite, "attributes" | "defaults">;
}

/** The keys that a plan's resources declare in the maps that a provider's list of ignored keys reaches. */
export class DeclaredKeys {
  private readonly answers = new Map<string, Holder | undefined>();

  constructor(
    private readonly plan: Plan,
    private readonly trace: Trace | undefined,
  ) {}

  /** A resource that declares a matching key. Without `provider`, it may be under any. */
  matching({ text, isPrefix }: KeyMatch, provider?: ProviderBlock | null): Holder | undefined {
    return cached(this.answers, JSON.stringify([text, isPrefix, provider?.key]), () => {
      const keys = isPrefix ? [...this.byKey().keys()].filter((key) => key.startsWith(text)) : [text];
      return keys
        .flatMap((key) => this.byKey().get(key) ?? [])
        .find((holder) => this.mayUse(holder.resource, provider) && this.isOwn(holder));
    });
  }

  private mayUse({ address }: Resource, provider: ProviderBlock | null | undefined): boolean {
    const own = provider && this.plan.configuration.providerOf(address);
    return !own || (own.name === provider.name && own.alias === provider.alias);
  }

  // A key under `ignore_changes` is planned like a declared one, and only the sources tell them apart.
  private isOwn({ resource, site, key }: Holder): boolean {
    const declared = this.trace && declaredMap(this.trace, resource, site);
    return declared === undefined || keyIn(declared, key).presence !== "absent";
  }

  private readonly byKey = lazy(() => {
    const holders = new Map<string, Holder[]>();
    for (const resource of this.plan.resources.filter(({ managed }) => managed)) {
      for (const site of familyOf(resource).mapsUnderProviderList?.(resource) ?? []) {
        const maps = site.attributes.map((path) => entriesOf(new Diff(null, resource.diff.at(path).after)));
        for (const key of new Set(maps.flatMap((map) => [...map.keys()])))
          append(holders, key, { resource, key, site });
      }
    }
    return holders;
  });
}
