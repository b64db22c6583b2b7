import type { SourceFile } from "../hcl/source-file.js";
import type { Finding, FixKind } from "../model/report.js";
import type { Plan } from "../plan/plan.js";
import type { Judgement } from "../rules/rule.js";
import type { Sources } from "../source/sources.js";
import type { Editing } from "./text-edit.js";

/** A judged plan with its sources. `findings[i]` reports `judgements[i]`. */
export interface Stack {
  name: string;
  plan: Plan;
  sources: Sources | null;
  judgements: readonly Judgement[];
  findings: readonly Finding[];
}

/** A finding that fails the gate. */
export interface Failure extends Judgement {
  stack: Stack;
  finding: Finding;
}

/** An edit to one place in one file. Requests with the same `id` are carried out as one, for all their failures. */
export interface Request {
  id: string;
  kind: FixKind;
  file: SourceFile;
  edit(file: SourceFile, failures: readonly Failure[]): Editing;
}

export type Requests = Request[] | { refused: string };
