import { catalogKindOf, type KeyChange } from "../changes/key-change.js";
import { mapKindOf } from "../families/plain/key-maps.js";
import type { ServerKey } from "../model/report.js";
import { editConfiguration, leaveToServer } from "./cures.js";
import { isSpurious, type Judgement, type Verdict } from "./rule.js";

const REPEATED = "The applied plan held the same change. That is proof, assuming that it was applied.";

/** The verdict for a change that was applied and is planned again. */
export function asRepeated({ change, facts, verdict }: Judgement): Verdict {
  if (verdict.reprieve) return verdict;
  const effect = verdict.effect === "apply-fails" ? "apply-fails" : "recurs";
  const teach = change.operation !== "add" && !facts.known ? { configEntry: entryFor(change) } : {};
  if (isSpurious(verdict) && verdict.confidence !== "unsure") {
    const learnt = verdict.rule === "controller-key" ? teach : {};
    return { ...verdict, ...learnt, confidence: "proven", effect, evidence: [...verdict.evidence, REPEATED] };
  }
  const repeated = { ...verdict, ...teach, rule: "repeated-change", confidence: "proven", effect } as const;
  if (change.operation !== "add") {
    const evidence = ["Something writes this key again after each apply.", REPEATED];
    return { ...repeated, classification: "server-applied", evidence, fix: leaveToServer(change, facts) };
  }
  return {
    ...repeated,
    classification: "vanished-key",
    evidence: ["The server or the provider drops this key after each apply.", REPEATED],
    fix: editConfiguration("Delete the key from the configuration, or set it where the server keeps it."),
  };
}

function entryFor(change: KeyChange): ServerKey {
  const kind = catalogKindOf(change);
  const place = kind ? { kinds: [kind] } : { types: [change.resource.type] };
  return { key: change.key, map: mapKindOf(change.path), ...place, comesBack: true };
}
