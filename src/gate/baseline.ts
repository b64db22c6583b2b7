import { compareText } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import { isSpurious, type Notice, type PlanReport } from "../model/index.js";
import { schemaProblem } from "../schema/problem.js";
import { validateBaseline } from "../schema/validators.js";
import { quoted } from "../text/escape.js";

export interface BaselineEntry {
  stack: string;
  address: string;
  path: string;
  key: string;
  fingerprint: string;
}

/** Accepted findings. It holds no values. */
export interface Baseline {
  version: 1;
  findings: BaselineEntry[];
}

export const EMPTY_BASELINE: Baseline = { version: 1, findings: [] };

export function toBaseline(given: unknown): Baseline {
  const problem = schemaProblem(validateBaseline, given ?? EMPTY_BASELINE);
  if (problem) throw new TfchurnError("invalid-baseline", `It is not a baseline that this release reads: ${problem}`);
  return (given ?? EMPTY_BASELINE) as Baseline;
}

/** Entries that match nothing, of stacks that this run saw whole. */
function staleEntries({ findings }: Baseline, plans: readonly PlanReport[]): Set<BaselineEntry> {
  const whole = plans.filter(
    ({ error, warnings }) => !error && !warnings.some(({ code }) => code === "incomplete-plan"),
  );
  const stacks = new Set(whole.map(({ stack }) => stack));
  const current = new Set(
    plans.flatMap((plan) =>
      plan.findings.filter((each) => isSpurious(each) || each.volatile).map((each) => each.fingerprint),
    ),
  );
  return new Set(findings.filter(({ stack, fingerprint }) => stacks.has(stack) && !current.has(fingerprint)));
}

export function staleWarnings(baseline: Baseline, plans: readonly PlanReport[]): Notice[] {
  return [...staleEntries(baseline, plans)].map(({ stack, address, path, key }) => ({
    code: "stale-baseline",
    message: `The baseline's ${path}[${quoted(key)}] on ${address} in ${stack} no longer matches. --update-baseline drops it.`,
  }));
}

/** Accepts the churn of these plans, unless the config ignores it. Other stacks keep their entries. */
export function updatedBaseline(baseline: Baseline, plans: readonly PlanReport[]): Baseline {
  const stale = staleEntries(baseline, plans);
  const entries = new Map(baseline.findings.filter((entry) => !stale.has(entry)).map((e) => [e.fingerprint, e]));
  for (const { stack, findings } of plans) {
    for (const { churns, fails, suppressed, address, path, key, fingerprint } of findings) {
      if ((churns || fails) && suppressed?.by !== "ignore")
        entries.set(fingerprint, { stack, address, path, key, fingerprint });
    }
  }
  const order = ({ stack, address, path, key }: BaselineEntry): string => [stack, address, path, key].join("\0");
  return { version: 1, findings: [...entries.values()].sort((a, b) => compareText(order(a), order(b))) };
}
