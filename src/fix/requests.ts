import { pathIn } from "../source/files.js";
import type { Declaration } from "../source/sources.js";
import { type BlockEdit, blockRequest, editableDeclaration } from "./block-request.js";
import { dropNulls } from "./drop-null.js";
import { ignoreKeys, isWrittenAsSet } from "./ignore-changes.js";
import type { Instances } from "./instances.js";
import { providerListRequests } from "./provider-ignore.js";
import type { Failure, Requests } from "./request.js";
import { setApartRequests } from "./set-apart.js";
import { extendStringList } from "./string-list.js";

/** The edits that cure a failing finding, or why there are none. */
export function requestsFor(failure: Failure, instances: Instances): Requests {
  const {
    change,
    stack,
    verdict: { cure },
  } = failure;
  if (!cure || cure.edit === "by-hand") return { refused: cure?.why ?? "No edit is known." };
  if (cure.edit === "extend-provider-list") return providerListRequests(failure, cure);
  if (cure.edit === "set-apart") return setApartRequests(stack, cure);
  const declaration = editableDeclaration(stack, change.resource);
  if ("refused" in declaration) return declaration;
  switch (cure.edit) {
    case "ignore-key": {
      const refused = obstacleToIgnoring(declaration, failure, instances);
      return refused ? { refused } : [blockRequest(declaration, cure.edit, cure.entries, ignoreKeys)];
    }
    case "extend-list": {
      const edit: BlockEdit = (text, block, wanted) =>
        extendStringList(text, block, { name: cure.attribute, wanted, defaults: cure.defaults });
      return [blockRequest(declaration, cure.attribute, cure.entries, edit)];
    }
    case "drop-null": {
      const mapMayBeNull = instances.lackMap(declaration, cure.path);
      const edit: BlockEdit = (text, block, keys) =>
        dropNulls(text, block, { path: cure.path, mapMayBeNull, keys: new Set(keys) });
      return [blockRequest(declaration, cure.edit, [change.key], edit, change.site.pathText)];
    }
  }
}

function obstacleToIgnoring(declaration: Declaration, { change, stack }: Failure, instances: Instances): string | null {
  const other = instances.declaring(declaration, change);
  if (other) return `${other.address} comes from the same block and has this key, which it would hide.`;
  const place = instances.newlyDeclared(declaration, change);
  if (place) {
    const where = `${pathIn(stack.sources?.workspace.repository ?? "", place.file)}:${place.line}`;
    return `${where} declares this key, which the plan does not show and ignore_changes would hide. Plan again.`;
  }
  const inSet = declaration.file.blocks(declaration.header).some((block) => isWrittenAsSet(block, change.site.path));
  return inSet ? "The map is inside a set, whose elements ignore_changes cannot name." : null;
}
