import type { Node } from "../hcl/node.js";
import type { SourceFile } from "../hcl/source-file.js";
import { parseAddress } from "../model/address.js";
import { unique } from "../model/collections.js";
import type { ProviderBlock } from "../model/configuration.js";
import { exactPattern, ignoreSettingFor } from "../providers/ignore-settings.js";
import { aliasOf } from "../source/trace.js";
import { hclString } from "../text/escape.js";
import { indented, listAttribute } from "./append.js";
import type { Failure, Requests } from "./request.js";
import { extendStringList } from "./string-list.js";
import { type Editing, insertAt, lineEndingAt, type TextEdit } from "./text-edit.js";

/** For a downloaded module: the key goes into the provider's `ignore_labels` or `ignore_annotations`. */
export function providerIgnoreRequests({ change, stack }: Failure): Requests {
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
  const edit = (current: SourceFile, failures: readonly Failure[]): Editing =>
    editProvider(current, provider, failures);
  const id = ["provider-ignore", file.realPath, provider.name, provider.alias].join("\0");
  return [{ id, kind: "provider-ignore", file, edit }];
}

function providerBlockIn(file: SourceFile, { name, alias }: ProviderBlock): Node | undefined {
  return file.blocks(`provider.${name}`).find((block) => aliasOf(block) === alias);
}

/** One setting at a time: two additions to one block would collide, and the caller comes back for the rest. */
function editProvider(file: SourceFile, provider: ProviderBlock, failures: readonly Failure[]): Editing {
  const block = providerBlockIn(file, provider);
  for (const name of unique(failures.map(({ change }) => ignoreSettingFor(change.path)))) {
    const keys = failures
      .filter(({ change }) => ignoreSettingFor(change.path) === name)
      .map(({ change }) => change.key);
    const wanted = unique(keys).map(exactPattern);
    if (!block) return [newBlock(file.text, provider.name, listAttribute(name, wanted.map(hclString)))];
    const editing = extendStringList(file.text, block, { name, wanted, defaults: [] });
    if ("refused" in editing || editing.length > 0) return editing;
  }
  return [];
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
