import { unique } from "../model/collections.js";
import type { Cure, Fix } from "../model/index.js";
import { hclString } from "../text/escape.js";

const LONGEST_LINE = 160;
const IGNORE_CHANGES = "ignore_changes";

/** A cure as the report shows it. */
export function printCure(cure: Cure): Fix {
  const { kind, summary } = cure;
  const list = (attribute: string, entries: string[]): Fix => ({
    kind,
    summary,
    snippet: listSnippet(attribute, entries),
    attribute,
    entries,
  });
  switch (cure.edit) {
    case "ignore-key":
      return list(IGNORE_CHANGES, cure.entries);
    case "extend-list":
      return list(cure.attribute, unique([...cure.present, ...cure.entries]));
    case "extend-provider-list":
      return list(cure.attribute, cure.entries);
    case "set-apart": {
      const flag = cure.flag ? `\n${cure.flag.name} = true` : "";
      return { kind, summary, snippet: `${cure.attribute} = ${hclString(cure.values[0]?.value ?? "")}${flag}` };
    }
    case "drop-null":
      return { kind, summary, snippet: "{ for k, v in <map> : k => v if v != null }" };
    case "by-hand":
      return { kind, summary, snippet: cure.snippet };
  }
}

/** A list as it is pasted. An attribute inside a block is named `block.attribute`. */
export function listSnippet(attribute: string, entries: readonly string[]): string {
  const isReference = attribute === IGNORE_CHANGES;
  const items = isReference ? entries : entries.map(hclString);
  const [name, block = isReference ? "lifecycle" : undefined] = attribute.split(".").reverse();
  const oneLine = `${name} = [${items.join(", ")}]`;
  if (items.length === 1 || (!block && oneLine.length <= LONGEST_LINE))
    return block ? `${block} { ${oneLine} }` : oneLine;
  const lines = [`${name} = [`, ...items.map((item) => `  ${item},`), "]"];
  return (block ? [`${block} {`, ...lines.map((line) => `  ${line}`), "}"] : lines).join("\n");
}
