import type { Node } from "../hcl/node.js";
import { parseAddress } from "../model/address.js";
import type { FixKind } from "../model/report.js";
import type { Resource } from "../plan/resource.js";
import type { Declaration } from "../source/sources.js";
import { blockId } from "./instances.js";
import type { Failure, Request, Stack } from "./request.js";
import type { Editing } from "./text-edit.js";

export type BlockEdit = (text: string, block: Node, failures: readonly Failure[]) => Editing;

export function editableDeclaration(stack: Stack, { address }: Resource): Declaration | { refused: string } {
  if (stack.plan.configuration.isDownloaded(parseAddress(address).modules)) {
    return { refused: "It is in a downloaded module, and no provider setting reaches this map. Change the module." };
  }
  const declaration = stack.sources?.declarationOf(address);
  if (!declaration && stack.sources?.unit?.source !== undefined) {
    return { refused: "Its Terragrunt source is remote or could not be followed. Change the module." };
  }
  if (!declaration) return { refused: "Its block was not found. Name the root module with --dir." };
  return declaration.overridden ? { refused: "An override file also sets this block." } : declaration;
}

/** `detail` keeps apart requests of one kind for one block. */
export function blockRequest(declaration: Declaration, kind: FixKind, edit: BlockEdit, detail = ""): Request {
  return {
    id: [kind, blockId(declaration), detail].join("\0"),
    kind,
    file: declaration.file,
    edit: (file, failures) => {
      const [block] = file.blocks(declaration.header);
      return block ? edit(file.text, block, failures) : { refused: "Its block was not found." };
    },
  };
}
