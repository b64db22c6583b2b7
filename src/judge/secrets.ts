import { mayHoldSecret } from "../catalog/catalog.js";
import type { AppliedEvidence } from "../evidence/applied.js";
import type { Judgement, Plan } from "../model/index.js";
import { substringFinder } from "../text/substrings.js";

// A shorter text would turn up inside unrelated values by chance.
const SHORTEST_EMBEDDED = 6;

/**
 * Whether a change's values stay out of every output. Terraform marks a value only where the configuration put it,
 * so one that is sensitive anywhere in the plan is withheld everywhere.
 */
export function withholding(
  plan: Plan,
  judgements: readonly Judgement[],
  applied?: AppliedEvidence,
): (judgement: Judgement) => boolean {
  const marked = judgements.length > 0 ? [...plan.sensitiveTexts(), ...(applied?.sensitiveTexts() ?? [])] : [];
  const secretsIn = substringFinder(
    marked.filter((text) => text.length >= SHORTEST_EMBEDDED),
    SHORTEST_EMBEDDED,
  );
  const secrets = new Set<unknown>(marked);
  for (const {
    key,
    sensitive,
    before,
    after,
    site: { object },
  } of judgements.map(({ change }) => change)) {
    if (sensitive || mayHoldSecret(key)) secrets.add(before).add(after);
    if (object?.sensitive) secrets.add(object.name).add(object.namespace);
  }
  const isSecret = (value: unknown): boolean =>
    typeof value === "string" && value !== "" && (secrets.has(value) || secretsIn(value).size > 0);
  return ({ change, facts }) =>
    change.sensitive ||
    change.site.withholdsValues ||
    mayHoldSecret(change.key) ||
    isSecret(change.before) ||
    isSecret(change.after) ||
    (applied?.marksSensitive(change) ?? false) ||
    facts.neighbours.some(({ declared }) => declared?.sensitive);
}
