import type { ProviderChange } from "../changes/key-change.js";
import { plainChanges } from "../changes/plain-changes.js";
import { entryOf, mapKindOf } from "../families/plain/key-maps.js";
import { groupBy } from "../model/collections.js";
import { type Path, renderPath } from "../model/json.js";
import type { Resource } from "../plan/resource.js";
import { type Provider, plain } from "./provider.js";

/** One map as configured, with the provider's defaults added, and as it is live. */
type Mirrors = readonly [configured: Path, managed: Path, effective: Path];

const LABEL_ATTRIBUTES = ["labels", "resource_labels", "user_labels"];

function mirrorsOf({ diff }: Resource, path: Path): Mirrors | null {
  const block = path.slice(0, -1);
  const names = diff.at(block).steps();
  const plural = `${mapKindOf(path)}s`;
  const configured = (plural === "labels" && LABEL_ATTRIBUTES.find((name) => names.includes(name))) || plural;
  const all = [configured, `terraform_${plural}`, `effective_${plural}`] as const;
  if (!all.includes(String(path.at(-1))) || !(names.includes(all[1]) || names.includes(all[2]))) return null;
  return [
    [...block, all[0]],
    [...block, all[1]],
    [...block, all[2]],
  ];
}

function changesOf(resource: Resource): ProviderChange[] {
  const found = plainChanges(resource).map((change) => ({ change, mirrors: mirrorsOf(resource, change.path) }));
  const byKey = groupBy(found, ({ change, mirrors }) => `${renderPath(mirrors?.[0] ?? change.path)}\0${change.key}`);
  return [...byKey.values()].flatMap((group) => {
    const changes = group.map(({ change }) => change);
    return group[0]?.mirrors ? merge(resource, group[0].mirrors, changes) : changes;
  });
}

function merge({ diff }: Resource, mirrors: Mirrors, changes: ProviderChange[]): ProviderChange[] {
  const [first] = mirrors.flatMap((path) => changes.filter((change) => change.path.at(-1) === path.at(-1)));
  if (!first) return [];
  const entries = mirrors.map((path) => entryOf(diff.at([...path, first.key])));
  const [, managed, effective] = entries;
  return [
    {
      ...first,
      path: mirrors[0],
      attributes: [...mirrors],
      sensitive: [...changes, ...entries].some(({ sensitive }) => sensitive),
      effective: {
        value: effective?.before ?? undefined,
        wasManaged: managed?.before != null,
        unchanged: effective?.before != null && effective.before === effective.after,
      },
    },
  ];
}

/** hashicorp/google and google-beta. From 5.0 a server's keys live only in `effective_*`, and are carried forward. */
export const google: Provider = {
  ...plain,
  changesOf,
  readsOnlyOwnKeys: (change) => change.effective !== undefined,
};
