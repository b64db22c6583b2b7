import { basename } from "node:path";
import { type Applied, appliedFromReport } from "../evidence/applied.js";
import { readReport } from "../evidence/earlier-report.js";
import type { StackNames } from "../gate/baseline.js";
import { isSameFile, kindOfPath } from "../io/files.js";
import { absolute } from "../io/folders.js";
import { workspaceOf } from "../io/workspace.js";
import { asApplied } from "../judge/extract.js";
import { groupBy } from "../model/collections.js";
import { blaming, TfchurnError } from "../model/errors.js";
import { readOnePlan } from "../plan/documents.js";
import { planInputs, readPlanText } from "./inputs.js";
import type { JudgeOptions } from "./options.js";
import { type Placed, stackNames } from "./stacks.js";

/** One stack's last applied plan. */
export interface Earlier {
  stack: string;
  applied: Applied;
}

/** Reads `--applied`: a plan, a folder of plans laid out like the run's, or an earlier JSON report. */
export function loadApplied(path: string, plans: readonly string[], options: JudgeOptions): Promise<Earlier[]> {
  return blaming(`--applied ${path}`, "invalid-applied", async () => {
    if (
      plans.some(
        (plan) => isSameFile(path, plan) || (kindOfPath(plan) === "folder" && absolute(plan) === absolute(path)),
      )
    ) {
      throw new TfchurnError("invalid-applied", "It is the same file as the plan being checked.");
    }
    if (kindOfPath(path) === "folder") return inFolder(path, options);
    const { root } = workspaceOf(
      { file: plans.find((plan) => kindOfPath(plan) === "file") ?? path, folder: null },
      options.dir,
    );
    const text = await readPlanText(path, root, options.terraform);
    const reported = readReport(text)?.map((plan) => ({ stack: plan.stack, applied: appliedFromReport(plan) }));
    return reported ?? [{ stack: ANY_STACK, applied: asApplied(readOnePlan(text)) }];
  });
}

const ANY_STACK = "";

async function inFolder(folder: string, options: JudgeOptions): Promise<Earlier[]> {
  const read: (Placed & { applied: Applied })[] = [];
  for await (const { plan, ...place } of planInputs([folder], options, [], [])) {
    if (plan instanceof TfchurnError) throw new TfchurnError(plan.code, `${place.source}: ${plan.message}`);
    read.push({ ...place, applied: asApplied(plan) });
  }
  const names = stackNames(read);
  return read.map((each) => ({ stack: names.get(each)?.own ?? "", applied: each.applied }));
}

/** Finds a stack's own among them. Plans that share a root module are told apart by their file's name. */
export function pairing(earlier: readonly Earlier[], planCount: number): (names: StackNames) => Applied | undefined {
  const [only] = earlier;
  if (earlier.length === 1 && planCount === 1) return () => only?.applied;
  if (only?.stack === ANY_STACK) {
    throw new TfchurnError(
      "usage",
      "--applied names one plan, and several were given. Give a folder of plans, or a JSON report.",
    );
  }
  const shortened = (name: string): string =>
    name.replace(/(^|:)[^:]*\.json(?:#\d+)?$/i, (file, colon: string) => colon + basename(file.slice(colon.length)));
  const byName = groupBy(earlier, ({ stack }) => stack);
  const byFileName = groupBy(earlier, ({ stack }) => shortened(stack));
  return ({ own, withFile }) => {
    const [found, another] = byName.get(own) ?? byFileName.get(shortened(withFile)) ?? [];
    return another ? undefined : found?.applied;
  };
}
