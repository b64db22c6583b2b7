import type { Node as JsonNode } from "jsonc-parser";
import type { Node } from "web-tree-sitter";
import { groupBy, lazy } from "../collections.js";
import type { Path } from "../plan/json.js";
import { lineFinder } from "../text/words.js";
import { jsonResources, offsetOfKey } from "./json-site.js";
import { lineOfKey } from "./map-site.js";
import type { ParseHcl } from "./parser.js";
import { headerOf, itemsOf } from "./syntax.js";

/** One configuration file, parsed when first asked. A header is a block's type and labels, joined with dots. */
export class SourceFile {
  constructor(
    readonly path: string,
    /** Past every link. Stacks that share a file share this. */
    readonly realPath: string,
    readonly text: string,
    private readonly parse: ParseHcl,
    readonly inStackCopy = false,
  ) {}

  readonly tree = lazy((): Node => this.parse(this.text));
  private readonly hclBlocks = lazy(() => groupBy(itemsOf(this.tree(), "block"), headerOf));
  private readonly lineAt = lazy(() => lineFinder(this.text));
  private readonly jsonBlocks = lazy((): Map<string, JsonNode> => jsonResources(this.text.replace(/^\ufeff/, " ")));

  get isJson(): boolean {
    return this.path.endsWith(".json");
  }

  withText(text: string): SourceFile {
    return new SourceFile(this.path, this.realPath, text, this.parse);
  }

  blocks(header: string): Node[] {
    return this.isJson ? [] : (this.hclBlocks().get(header) ?? []);
  }

  declares(header: string): boolean {
    return this.isJson ? this.jsonBlocks().has(header) : this.blocks(header).length > 0;
  }

  lineOf(header: string, path: Path, key: string): number {
    const json = this.isJson ? this.jsonBlocks().get(header) : undefined;
    if (json) return this.lineAt()(offsetOfKey(json, path, key));
    const [block] = this.blocks(header);
    return block ? lineOfKey(block, path, key) : 1;
  }
}
