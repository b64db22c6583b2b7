import { unique } from "../model/collections.js";
import type { Cure, Fix } from "../model/index.js";
import { hclString } from "../text/escape.js";
import { hclList } from "../text/hcl.js";

/** A cure as the report shows it. */
export function printCure(cure: Cure): Fix {
  const { kind, summary } = cure;
  return { kind, summary, snippet: snippetOf(cure), ...(cure.edit === "ignore-key" && { entries: cure.entries }) };
}

function snippetOf(cure: Cure): string {
  switch (cure.edit) {
    case "ignore-key":
      return ignoreChangesSnippet(cure.entries);
    case "extend-list":
      return `${cure.attribute} = ${hclList(unique([...cure.present, ...cure.entries]))}`;
    case "extend-provider-list":
      return `${cure.attribute} = ${hclList(cure.entries)}`;
    case "set-apart":
      return `${cure.attribute} = ${hclString(cure.values[0]?.value ?? "")}`;
    case "drop-null":
      return "{ for k, v in <map> : k => v if v != null }";
    case "by-hand":
      return cure.snippet;
  }
}

export function ignoreChangesSnippet(references: readonly string[]): string {
  if (references.length === 1) return `lifecycle { ignore_changes = [${references[0]}] }`;
  return ["lifecycle {", "  ignore_changes = [", ...references.map((entry) => `    ${entry},`), "  ]", "}"].join("\n");
}
