import type { KeyChange } from "../changes/key-change.js";
import type { Plan } from "../plan/plan.js";
import { substringFinder } from "../text/substrings.js";

/** Tools copy the whole object into these annotations, a Secret's data included. */
const OBJECT_COPIES: ReadonlySet<string> = new Set([
  "kubectl.kubernetes.io/last-applied-configuration",
  "kapp.k14s.io/original",
  "objectset.rio.cattle.io/applied",
  "banzaicloud.com/last-applied",
]);

// A shorter text would turn up inside unrelated values by chance.
const SHORTEST_EMBEDDED = 6;

/**
 * Whether a change's values stay out of every output. Terraform marks a value only where the configuration put it,
 * so one that is sensitive anywhere in the plan is withheld everywhere.
 */
export function withholding(plans: readonly Plan[], changes: readonly KeyChange[]): (change: KeyChange) => boolean {
  const marked = changes.length > 0 ? plans.flatMap((plan) => [...plan.sensitiveTexts()]) : [];
  const secretsIn = substringFinder(
    marked.filter((text) => text.length >= SHORTEST_EMBEDDED),
    SHORTEST_EMBEDDED,
  );
  const secrets = new Set<unknown>(marked);
  for (const { sensitive, before, after, object } of changes) {
    if (sensitive) secrets.add(before).add(after);
    if (object?.sensitive) secrets.add(object.name).add(object.namespace);
  }
  const isSecret = (value: unknown): boolean =>
    typeof value === "string" && value !== "" && (secrets.has(value) || secretsIn(value).size > 0);
  return ({ sensitive, provider, key, before, after }) =>
    sensitive || provider.withholdsValues || OBJECT_COPIES.has(key) || isSecret(before) || isSecret(after);
}
