import type { Node as JsonNode } from "jsonc-parser";
import { groupBy, lazy, memoize } from "../collections.js";
import type { Path } from "../plan/json.js";
import { lineFinder } from "../text/words.js";
import { jsonResources, offsetOfKey } from "./json-site.js";
import { nodeOfKey } from "./map-site.js";
import type { Node, Place } from "./node.js";
import type { HclParser, Item } from "./parser.js";

/** One configuration file, each block of which is parsed when first asked for. Headers are as in `Item`. */
export class SourceFile {
  constructor(
    readonly path: string,
    /** Past every link. Stacks that share a file share this. */
    readonly realPath: string,
    readonly text: string,
    readonly parser: HclParser,
  ) {}

  readonly outline = lazy(() => (this.isJson ? { items: [], hasError: false } : this.parser.outline(this.text)));
  readonly nodeOf = memoize((item: Item): Node | null => this.parser.item(this, item));
  private readonly byHeader = lazy(() => groupBy(this.outline().items, ({ header }) => header));
  private readonly lineAt = lazy(() => lineFinder(this.text));
  private readonly jsonBlocks = lazy((): Map<string, JsonNode> => jsonResources(this.text.replace(/^\ufeff/, " ")));

  get isJson(): boolean {
    return this.path.endsWith(".json");
  }

  withText(text: string): SourceFile {
    return new SourceFile(this.path, this.realPath, text, this.parser);
  }

  blocks(header: string): Node[] {
    return (this.byHeader().get(header) ?? []).flatMap((item) => this.nodeOf(item) ?? []);
  }

  /** The blocks of one type, whatever their labels. */
  blocksOfType(type: string): Node[] {
    const headers = [...this.byHeader().keys()].filter((header) => header.split(".", 1)[0] === type);
    return headers.flatMap((header) => this.blocks(header));
  }

  attribute(name: string): Node | undefined {
    return this.blocks(`${name}=`)[0];
  }

  declares(header: string): boolean {
    return this.isJson ? this.jsonBlocks().has(header) : this.byHeader().has(header);
  }

  placeAt(offset: number): Place {
    return { file: this.path, line: this.lineAt()(offset) };
  }

  /** The key if it is written in the block, else its map, else the block. */
  placeOfKey(header: string, path: Path, key: string): Place {
    const json = this.isJson ? this.jsonBlocks().get(header) : undefined;
    if (json) return this.placeAt(offsetOfKey(json, path, key));
    const [block] = this.blocks(header);
    return block ? nodeOfKey(block, path, key).place : this.placeAt(this.byHeader().get(header)?.[0]?.start ?? 0);
  }
}
