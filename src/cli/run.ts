import type { Baseline } from "../gate/baseline.js";
import type { Policy } from "../gate/gate.js";
import { kindOfPath, STANDARD_INPUT, sourceFiles } from "../io/files.js";
import { showProgress } from "../io/progress.js";
import { type JudgedPlan, judgePlan, resultsOf } from "../judge/judge.js";
import { TfchurnError } from "../model/errors.js";
import type { Plan, PlanReport } from "../model/index.js";
import type { Workspace } from "../source/files.js";
import { Sources } from "../source/sources.js";
import { type PlanInput, planInputs } from "./inputs.js";
import { loadEvidence, loadSettings } from "./load.js";
import { inputPathsOf, type JudgeOptions } from "./options.js";
import { fileInRepository, stackNames } from "./stacks.js";

export interface RunHooks {
  baseline: Baseline;
  /** Files that the run writes, which are not plans even if they lie in a folder of plans. */
  ownFiles?: readonly string[];
  /** Sees each plan while it is in memory. The report gets its stack once all are read. */
  onPlan?(plan: Plan, judged: JudgedPlan, workspace: Workspace, report: PlanReport): void;
}

const SINGLE_PLAN_FLAGS = ["live", "cluster", "applied", "stack"] as const;

/** Judges every plan behind the arguments, and leaves the gate to the caller. */
export async function judgeAll(
  paths: readonly string[],
  options: JudgeOptions,
  { baseline, ownFiles = [], onPlan }: RunHooks,
): Promise<{ plans: PlanReport[]; policy: Policy; skipped: string[] }> {
  checkUsage(paths, options);
  const settings = await loadSettings(options);
  const evidence = await loadEvidence(
    options,
    paths.find((path) => kindOfPath(path) === "file"),
  );
  const places: Omit<PlanInput, "plan">[] = [];
  const plans: PlanReport[] = [];
  const skipped: string[] = [];
  try {
    for await (const { plan, ...place } of planInputs(paths, options, ownFiles, skipped)) {
      if (places.push(place) > 1) requireManyPlansAllowed(options);
      const { source, workspace } = place;
      const file = fileInRepository(place);
      const report: PlanReport = { source, file, stack: "", error: null, warnings: [], findings: [], resources: [] };
      plans.push(report);
      // A base that cannot be read ends the run, whether or not this plan would have needed it.
      if (options.base !== undefined && !(plan instanceof TfchurnError)) evidence.base?.commitOf(workspace.repository);
      try {
        if (plan instanceof TfchurnError) throw plan;
        const sources = await Sources.open(plan, workspace, sourceFiles);
        const judged = await judgePlan(plan, settings, evidence, sources);
        Object.assign(report, resultsOf(judged));
        onPlan?.(plan, judged, workspace, report);
      } catch (error) {
        if (!(error instanceof TfchurnError)) throw error;
        report.error = { code: error.code, message: error.message };
      }
    }
  } finally {
    showProgress("");
  }
  const names = stackNames(places);
  for (const [index, report] of plans.entries()) report.stack = options.stack ?? names[index] ?? ".";
  const { failOn = settings.failOn, strict = false } = options;
  return { plans, skipped, policy: { failOn, strict, ignores: settings.ignores, baseline } };
}

function checkUsage(paths: readonly string[], options: JudgeOptions): void {
  if (options.dir !== undefined && kindOfPath(options.dir) !== "folder") {
    throw new TfchurnError("usage", `--dir ${options.dir}: There is no such folder.`);
  }
  if (paths.length > 1) requireManyPlansAllowed(options);
  if (inputPathsOf(paths, options).filter((path) => path === STANDARD_INPUT).length > 1) {
    throw new TfchurnError("usage", "Only one input can come from standard input.");
  }
}

function requireManyPlansAllowed(options: JudgeOptions): void {
  const flag = SINGLE_PLAN_FLAGS.find((name) => options[name] !== undefined);
  if (flag) throw new TfchurnError("usage", `--${flag} takes one plan, and several were given.`);
}
