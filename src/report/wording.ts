import type { Disruption, Effect, Finding, Location, PlanReport, ResourceImpact } from "../model/index.js";
import { printable, quoted } from "../text/escape.js";
import { count, listOf, shorten } from "../text/words.js";
import type { Group, Occurrence } from "./groups.js";

// Whatever these functions return is escaped and bounded, and so is safe on one line of a terminal.

const LONGEST_VALUE = 80;
const LONGEST_NAME = 320;
const LONGEST_SENTENCE = 2000;

const EFFECTS: Record<Effect, string | null> = {
  recurs: "comes back in every plan",
  "apply-fails": "the apply fails",
  "no-op": "applying changes nothing",
  "takes-effect": "applying takes effect",
  unknown: null,
};

const DISRUPTIONS: Record<Disruption, string> = {
  replacement: "replaces the resource",
  "pod-restart": "restarts the pods",
};

const KNOCK_ON_DISRUPTIONS: Record<Disruption, string> = {
  replacement: " (to be replaced)",
  "pod-restart": " (whose pods may restart)",
};

const SIGNS = { add: "+", update: "~", remove: "-" };

export function name(text: string): string {
  return printable(shorten(text, LONGEST_NAME));
}

/** It may start a line, where GitHub's runner would take `::` for a command. */
export function sentence(text: string): string {
  return printable(shorten(text, LONGEST_SENTENCE)).replace(/^(\s*):(?=:)/, "$1\\u003a");
}

export function keyName({ hclPath, key }: Finding): string {
  return `${name(hclPath)}[${quoted(shorten(key, LONGEST_NAME))}]`;
}

export function locationName(location: Location | null): string {
  return location ? `${name(location.file)}:${location.line}` : "";
}

/** As Terraform shows it: `~ labels["team"] = "a" -> "b"`. */
export function changeLine(finding: Finding, withValues = true): string {
  const { change, before, after, sensitive, unknown } = finding;
  const start = `${SIGNS[change]} ${keyName(finding)}`;
  if (!withValues) return start;
  if (sensitive) return `${start} = (withheld)`;
  const show = (value: string | null): string => (value === null ? "null" : quoted(shorten(value, LONGEST_VALUE)));
  const planned = unknown ? "(known after apply)" : show(after);
  return `${start} = ${{ add: planned, update: `${show(before)} -> ${planned}`, remove: show(before) }[change]}`;
}

export function verdictLine({ classification, confidence, effect, disruption }: Finding): string {
  const plainEdit = effect === "takes-effect" && (disruption !== null || classification === "intentional");
  const results = [plainEdit ? null : EFFECTS[effect], disruption && DISRUPTIONS[disruption]].filter(Boolean);
  return `${classification} (${confidence})${results.length > 0 ? `: ${results.join(", and ")}` : ""}`;
}

export function suppressionLine({ suppressed }: Finding): string {
  if (!suppressed) return "";
  return sentence(suppressed.by === "ignore" ? `Ignored: ${suppressed.reason}` : suppressed.reason);
}

/** Why a group is what it is, and what it drags along. */
export function reasonsOf({ first, knockOns }: Group): string[] {
  const describe = ({ address, disruption }: ResourceImpact): string =>
    address + (disruption ? KNOCK_ON_DISRUPTIONS[disruption] : "");
  const worstFirst = [
    ...knockOns.filter(({ disruption }) => disruption),
    ...knockOns.filter(({ disruption }) => !disruption),
  ];
  const dragged = knockOns.length > 0 ? [`It also puts ${listOf(worstFirst.map(describe))} into the plan.`] : [];
  return [...first.finding.evidence, ...dragged].map(sentence);
}

export function snippetLines(snippet: string): string[] {
  return snippet.split("\n").map(sentence);
}

export const TEACH_LINE = "To catch it from a plan alone, add this to serverKeys in .tfchurn.json or .tfchurn.yaml:";

export function configEntriesOf({ keys }: Group): string[] {
  return keys.flatMap(({ finding }) => (finding.configEntry ? sentence(JSON.stringify(finding.configEntry)) : []));
}

/** "80 resources in 12 stacks". */
export function spreadOf({ places }: Group): string {
  const stacks = new Set(places.map(({ plan }) => plan.stack)).size;
  return `${count(places.length, "resource")}${stacks > 1 ? ` in ${stacks} stacks` : ""}`;
}

/** One finding as a few lines, for the formats that show each on its own. */
export function describe({ plan, finding }: Occurrence): { title: string; lines: string[] } {
  const stack = plan.stack === "." ? "" : ` in ${name(plan.stack)}`;
  const fix = finding.fix ? [`Fix: ${finding.fix.summary}`, ...snippetLines(finding.fix.snippet)] : [];
  return {
    title: `${name(finding.address)}${stack}: ${keyName(finding)} is ${verdictLine(finding)}`,
    lines: [changeLine(finding), ...finding.evidence.map(sentence), suppressionLine(finding), ...fix].filter(Boolean),
  };
}

/** Formats that demand a place get the plan's own file when the sources were not found. */
export function placeOf(plan: PlanReport, finding?: Finding): Location {
  return finding?.location ?? { file: plan.file ?? (plan.stack === "." ? "plan.json" : plan.stack), line: 1 };
}
