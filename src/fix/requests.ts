import { type Cure, parseAddress } from "../model/index.js";
import { PART_FROM_SIBLING } from "../rules/cures.js";
import { keyFamilyOf } from "../rules/key-family.js";
import { pathIn } from "../source/files.js";
import type { Declaration } from "../source/sources.js";
import { type BlockEdit, blockRequest, editableDeclaration } from "./block-request.js";
import { dropNulls } from "./drop-null.js";
import type { HarmedKeys } from "./harmed-keys.js";
import { ignoreKeys, isWrittenAsSet } from "./ignore-changes.js";
import type { Instances } from "./instances.js";
import { providerListRequests } from "./provider-ignore.js";
import type { Failure, Refusal, Requests } from "./request.js";
import { setApartRequests } from "./set-apart.js";
import { extendStringList } from "./string-list.js";

/** What else an edit reaches, in all the run's stacks. */
export interface Reach {
  instances: Instances;
  harmedKeys: HarmedKeys;
}

/** The edits that cure a failing finding, or why there are none. */
export function requestsFor(failure: Failure, reach: Reach, cure = failure.verdict.cure): Requests {
  const requests = requestsOfCure(cure, failure, reach);
  const second = "refused" in requests && cure?.alternative && requestsFor(failure, reach, cure.alternative);
  return second && !("refused" in second) ? second : requests;
}

function requestsOfCure(cure: Cure | null, failure: Failure, { instances, harmedKeys }: Reach): Requests {
  const { change, stack, verdict } = failure;
  const writer = verdict.writer ?? "something outside Terraform";
  const entries = cure && "entries" in cure ? cure.entries.map((text) => ({ text, writer })) : [];
  if (!cure || cure.edit === "by-hand") return { refused: cure?.why ?? "No edit is known." };
  if (cure.edit === "extend-provider-list") {
    const requests = providerListRequests(failure, cure.attribute, entries);
    const file = "refused" in requests ? undefined : requests[0]?.file;
    return (cure.harms && file && harmedKeys.obstacleTo(cure.harms, failure, file)) || requests;
  }
  if (cure.edit === "set-apart") return setApartRequests(stack, cure);
  const declaration = editableDeclaration(stack, change.resource);
  if ("refused" in declaration) return declaration;
  switch (cure.edit) {
    case "ignore-key": {
      return (
        obstacleToIgnoring(declaration, failure, instances) ?? [
          blockRequest(declaration, cure.edit, entries, ignoreKeys),
        ]
      );
    }
    case "extend-list": {
      const edit: BlockEdit = (text, block, wanted) =>
        extendStringList(text, block, { name: cure.attribute, wanted, defaults: cure.defaults });
      return [blockRequest(declaration, cure.attribute, entries, edit)];
    }
    case "drop-null": {
      const mapMayBeNull = instances.lackMap(declaration, cure.path);
      const edit: BlockEdit = (text, block, keys) =>
        dropNulls(text, block, { path: cure.path, mapMayBeNull, keys: new Set(keys.map((key) => key.text)) });
      return [blockRequest(declaration, cure.edit, [{ text: change.key }], edit, change.site.pathText)];
    }
  }
}

function obstacleToIgnoring(
  declaration: Declaration,
  { change, stack, facts }: Failure,
  instances: Instances,
): Refusal | null {
  const other = instances.declaring(declaration, change);
  if (other) {
    return {
      refused: `${other.address} comes from the same block and has this key, which it would hide.`,
      instead: PART_FROM_SIBLING,
    };
  }
  const place = instances.newlyDeclared(declaration, change);
  if (place) {
    const where = `${pathIn(stack.sources?.workspace.repository ?? "", place.file)}:${place.line}`;
    const refused = `${where} declares this key, which the plan does not show and ignore_changes would hide.`;
    return { refused, instead: "Plan again, and run tfchurn on the new plan." };
  }
  if (declaration.file.blocks(declaration.header).some((block) => isWrittenAsSet(block, change.site.path))) {
    return {
      refused: "The map is inside a set, whose elements ignore_changes cannot name.",
      instead: "Declare the key with its live value.",
    };
  }
  const { scopes } = parseAddress(change.resource.address);
  if (scopes.length === 1 || !keyFamilyOf(change, facts.known)) return null;
  return {
    refused:
      "The key holds an id or a name, which does not belong in a module, and no provider setting reaches this map.",
    instead:
      "Pass the key and its live value into the module, or ignore the whole map there if you declare nothing in it.",
  };
}
