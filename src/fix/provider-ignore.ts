import type { Node } from "../hcl/node.js";
import type { SourceFile } from "../hcl/source-file.js";
import { type Cure, type ProviderBlock, parseAddress } from "../model/index.js";
import { aliasOf } from "../source/trace.js";
import { hclString } from "../text/escape.js";
import { indented, listAttribute } from "./append.js";
import type { Failure, Requests } from "./request.js";
import { extendStringList } from "./string-list.js";
import { type Editing, insertAt, lineEndingAt, type TextEdit } from "./text-edit.js";

/** Adds to a list in the block of a resource's provider. */
export function providerListRequests(
  { change, stack }: Failure,
  { attribute, entries }: Extract<Cure, { edit: "extend-provider-list" }>,
): Requests {
  const { configuration } = stack.plan;
  const provider = configuration.providerOf(change.resource.address);
  if (!provider || configuration.isDownloaded(provider.modules)) {
    return { refused: "It is in a downloaded module, and so is its provider's block." };
  }
  const files = stack.sources?.filesOf(provider.modules) ?? [];
  const [declaring, again] = files.filter((file) => providerBlockIn(file, provider));
  // A provider that is configured from the environment has no block yet. It goes beside the module's call.
  const call = `module.${parseAddress(change.resource.address).modules[0]}`;
  const implied = provider.expressions === undefined && !provider.alias && !stack.sources?.unit;
  const file =
    declaring ?? (implied && provider.modules.length === 0 ? files.find((each) => each.declares(call)) : undefined);
  if (!file || again) return { refused: "It is in a downloaded module, and its provider has no one block to edit." };
  const edit = (current: SourceFile, wanted: readonly string[]): Editing => {
    const block = providerBlockIn(current, provider);
    if (block) return extendStringList(current.text, block, { name: attribute, wanted, defaults: [] });
    return [newBlock(current.text, provider.name, listAttribute(attribute, wanted.map(hclString)))];
  };
  return [
    { id: [attribute, file.realPath, provider.name, provider.alias].join("\0"), round: attribute, entries, file, edit },
  ];
}

function providerBlockIn(file: SourceFile, { name, alias }: ProviderBlock): Node | undefined {
  return file.blocks(`provider.${name}`).find((block) => aliasOf(block) === alias);
}

function newBlock(text: string, name: string, attribute: readonly string[]): TextEdit {
  const lines = [
    ...(text.endsWith("\n") ? [""] : ["", ""]),
    `provider ${hclString(name)} {`,
    ...indented(attribute),
    "}",
    "",
  ];
  return insertAt(text.length, lines.join(lineEndingAt(text, text.length)));
}
