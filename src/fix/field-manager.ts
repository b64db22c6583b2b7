import type { Node } from "../hcl/node.js";
import { attributeOf, expressionOf, stringOf } from "../hcl/syntax.js";
import { parseAddress } from "../model/address.js";
import { providerOf } from "../providers/providers.js";
import { fieldManagerName } from "../rules/cures.js";
import { managerSharers } from "../rules/shared-field-manager.js";
import { hclString } from "../text/escape.js";
import { appendToBlock } from "./append.js";
import { type BlockEdit, blockRequest, editableDeclaration } from "./block-request.js";
import { blockId } from "./instances.js";
import type { Failure, Request, Requests } from "./request.js";
import type { Editing } from "./text-edit.js";

/** A `field_manager` for each of the resources that share one. */
export function fieldManagerRequests(failure: Failure): Requests {
  const sharers = [failure.change.resource, ...managerSharers(failure.change, failure.facts)];
  // The one whose keys are live keeps its manager's name. Left behind, that name would go on owning those keys,
  // and the next edit to them would conflict.
  const holder = sharers.find(({ action }) => action === "no-op");
  const requests: Request[] = [];
  const modules = new Map<string, string | undefined>();
  for (const resource of sharers) {
    const declaration = editableDeclaration(failure.stack, resource);
    if ("refused" in declaration) return declaration;
    const module = parseAddress(resource.address).scopes.at(-1);
    if ((modules.get(blockId(declaration)) ?? module) !== module) {
      return { refused: "They are one block in several instances of a module, so the name must come from a variable." };
    }
    modules.set(blockId(declaration), module);
    const perInstance = resource.address.endsWith("]");
    const keepsName = resource === holder && !perInstance;
    const name = (keepsName && providerOf(resource).fieldManagerOf(resource)) || fieldManagerName(resource);
    const edit: BlockEdit = (text, block) => setFieldManager(text, block, name, perInstance);
    requests.push(blockRequest(declaration, "field-manager", edit));
  }
  return requests;
}

/** Sets `field_manager`. With `perInstance`, each instance of a `count` or `for_each` gets its own. */
function setFieldManager(text: string, block: Node, name: string, perInstance: boolean): Editing {
  const instanceKey = attributeOf(block, "count") ? "count.index" : "each.key";
  const value = perInstance ? `${hclString(name).slice(0, -1)}.\${${instanceKey}}"` : hclString(name);
  const expression = expressionOf(attributeOf(block, "field_manager"));
  if (!expression) return appendToBlock(text, block, [`field_manager = ${value}`]);
  if (expression.text === value) return [];
  if (stringOf(expression) === undefined) return { refused: "Its field_manager is not a plain string." };
  return [{ start: expression.startIndex, end: expression.endIndex, text: value }];
}
