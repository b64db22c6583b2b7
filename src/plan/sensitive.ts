import { at, isContainer, isRecord, type JsonObject, listAt, marksAnything, member } from "../model/index.js";
import { outline } from "./scan.js";

const DATA_SOURCE = /"mode"\s*:\s*"data"/g;
const ENTRY_START = /\{\s*"address"/y;

/** Every value that the plan marks sensitive, wherever it does. `stored` are resources from its prior state. */
export function sensitiveTextsIn(plan: JsonObject, stored: Iterable<unknown>): Set<string> {
  const texts = new Set<string>();
  const collect = (value: unknown, mask: unknown): void => {
    if (mask === true && (typeof value === "string" || typeof value === "number")) texts.add(String(value));
    if (!isContainer(value) || !mask) return;
    for (const name in value) collect(member(value, name), mask === true || member(mask, name));
  };
  const entries = ["resource_changes", "resource_drift"].flatMap((name) => listAt(plan, [name]));
  const deferred = listAt(plan, ["deferred_changes"]).map((entry) => member(entry, "resource_change"));
  const outputs = Object.values(isRecord(plan.output_changes) ? plan.output_changes : {});
  for (const change of [...entries, ...deferred].map((entry) => member(entry, "change")).concat(outputs)) {
    if (!isRecord(change)) continue;
    if (marksAnything(change.before_sensitive)) collect(change.before, change.before_sensitive);
    if (marksAnything(change.after_sensitive)) collect(change.after, change.after_sensitive);
  }
  for (const resource of stored) collect(member(resource, "values"), member(resource, "sensitive_values"));
  for (const [name, variable] of Object.entries(isRecord(plan.variables) ? plan.variables : {})) {
    collect(member(variable, "value"), at(plan.configuration, ["root_module", "variables", name, "sensitive"]));
  }
  return texts;
}

/** The data sources in the text of `prior_state`, which alone has those that were read. The rest stays unparsed. */
export function* dataSourceTexts(state: string): Generator<string> {
  const mentions = new RegExp(DATA_SOURCE);
  for (let done = 0; mentions.test(state); done = mentions.lastIndex) {
    let start = state.lastIndexOf("{", mentions.lastIndex);
    for (; start > done; start = state.lastIndexOf("{", start - 1)) {
      ENTRY_START.lastIndex = start;
      if (ENTRY_START.test(state)) break;
    }
    if (start < done) continue;
    const { end } = outline(state, start);
    yield state.slice(start, end);
    mentions.lastIndex = Math.max(end, mentions.lastIndex);
  }
}
