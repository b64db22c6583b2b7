/** A line of a file. The path is absolute. */
export interface Place {
  file: string;
  line: number;
  /** In YAML or JSON that the configuration decodes. */
  inDocument?: boolean;
}

export interface Text {
  readonly text: string;
  placeAt(offset: number): Place;
}

/** A node of tree-sitter's syntax tree, copied out of WebAssembly's memory, which no garbage collector frees. */
export class Node {
  readonly children: Node[] = [];

  constructor(
    readonly source: Text,
    readonly type: string,
    readonly isNamed: boolean,
    readonly startIndex: number,
    readonly endIndex: number,
  ) {}

  get text(): string {
    return this.source.text.slice(this.startIndex, this.endIndex);
  }

  get place(): Place {
    return this.source.placeAt(this.startIndex);
  }

  descendantsOfType(...types: string[]): Node[] {
    return this.children.flatMap((child) => (types.includes(child.type) ? child : child.descendantsOfType(...types)));
  }
}
