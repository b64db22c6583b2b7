import type { Catalog } from "../catalog/catalog.js";
import type { CatalogEntry } from "../catalog/entry.js";
import type { RuleId } from "../model/report.js";
import { isInternalKey } from "../providers/kubernetes-typed.js";
import { printable } from "../text/escape.js";
import { keyReference } from "../text/hcl.js";
import { listOf } from "../text/words.js";
import { RULE_IDS, RULE_TEXTS } from "./rule-texts.js";

/** Describes a rule or a key. Without a name, lists the rules. */
export function explain(name: string | undefined, catalog: Catalog): string {
  const rule = RULE_IDS.find((id) => id === name);
  const classRules = RULE_IDS.filter((id) => name === undefined || RULE_TEXTS[id].classification === name);
  const lines = rule ? ruleLines(rule) : classRules.length > 0 ? ruleList(classRules) : keyLines(name ?? "", catalog);
  return `${lines.map(printable).join("\n")}\n`;
}

function ruleList(rules: readonly RuleId[]): string[] {
  return rules.map((id) => `${id.padEnd(24)}${RULE_TEXTS[id].classification.padEnd(16)}${RULE_TEXTS[id].title}`);
}

function ruleLines(id: RuleId): string[] {
  const { title, classification, why, fix } = RULE_TEXTS[id];
  return [`Rule ${id} (${classification})`, `  ${title}.`, "", `  Why: ${why}`, "", `  Fix: ${fix}`];
}

function keyLines(key: string, catalog: Catalog): string[] {
  const entries = catalog.named(key);
  const unlisted = [
    "  It is neither a rule nor in the catalog, so its name alone never fails the gate.",
    "  If one of your controllers writes it, add it to serverKeys in your config. tfchurn explain lists the rules.",
  ];
  const hidden =
    "  The kubernetes provider hides it in a resource's own metadata unless it is declared, even on import.";
  const described = entries.length > 0 ? entries.flatMap((entry) => entryLines(key, entry)) : unlisted;
  return [`Key ${key}`, ...described, ...(isInternalKey(key) ? [hidden] : [])];
}

function entryLines(key: string, entry: CatalogEntry): string[] {
  const { writer, map, kinds = [], types = [], value, onlyBeside, comesBack, harm, setByPeople, source } = entry;
  const places = [...kinds, ...types];
  const returning = comesBack ? "It comes back after it is removed." : "It stays away once it is removed.";
  return [
    `${writer} writes this ${map ?? "key"}${places.length > 0 ? ` on ${listOf(places, places.length)}` : ""}.`,
    value !== undefined && `Only the value ${value} is the server's.`,
    onlyBeside && `That holds only where the object also has ${onlyBeside}.`,
    comesBack === undefined ? "Whether it comes back after it is removed is not confirmed." : returning,
    harm && `Removing it ${harm}.`,
    setByPeople && "People set it too, so its name alone never fails the gate.",
    `Fix: ignore_changes = [<path>.${keyReference([`${map ?? "label"}s`], key)}], or computed_fields on a manifest.`,
    `Source: ${source ?? "your config"}`,
  ].flatMap((line) => (line ? `  ${line}` : []));
}
