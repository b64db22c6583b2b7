import { pathIn } from "../judge/locate.js";
import type { FixKind } from "../model/report.js";
import { DEFAULT_COMPUTED_FIELDS } from "../providers/kubernetes-manifest.js";
import type { Declaration } from "../source/sources.js";
import { type BlockEdit, blockRequest, editableDeclaration } from "./block-request.js";
import { dropNulls } from "./drop-null.js";
import { fieldManagerRequests } from "./field-manager.js";
import { ignoreKeys } from "./ignore-changes.js";
import type { Instances } from "./instances.js";
import { providerIgnoreRequests } from "./provider-ignore.js";
import type { Failure, Requests } from "./request.js";
import { extendStringList } from "./string-list.js";

type Planner = (failure: Failure, instances: Instances) => Requests;

const byHand =
  (refused: string): Planner =>
  () => ({ refused });

const PLANNERS: Record<FixKind, Planner> = {
  "ignore-changes": inOwnBlock(ignoreChangesRequests),
  "computed-fields": inOwnBlock(computedFieldsRequests),
  "drop-null": inOwnBlock(dropNullRequests),
  "field-manager": fieldManagerRequests,
  "provider-ignore": providerIgnoreRequests,
  "apply-once": byHand("Import drift needs one apply, not an edit."),
  replace: byHand("No edit makes the change land, and a replacement is yours to decide."),
  "force-conflicts": byHand("Someone else changed this field, and whose value wins is yours to decide."),
  "edit-configuration": byHand("No edit is known to be safe here."),
};

/** The edits that cure a failing finding, or why there are none. */
export function requestsFor(failure: Failure, instances: Instances): Requests {
  return PLANNERS[failure.verdict.fix?.kind ?? "edit-configuration"](failure, instances);
}

function inOwnBlock(plan: (declaration: Declaration, failure: Failure, instances: Instances) => Requests): Planner {
  return (failure, instances) => {
    const declaration = editableDeclaration(failure.stack, failure.change.resource);
    return "refused" in declaration ? declaration : plan(declaration, failure, instances);
  };
}

function ignoreChangesRequests(declaration: Declaration, { change, stack }: Failure, instances: Instances): Requests {
  const other = instances.declaring(declaration, change);
  if (other) return { refused: `${other.address} comes from the same block and has this key, which it would hide.` };
  const place = instances.newlyDeclared(declaration, change);
  if (place) {
    const where = `${pathIn(stack.sources?.workspace.repository ?? "", place.file)}:${place.line}`;
    return {
      refused: `${where} declares this key, which the plan does not show and ignore_changes would hide. Plan again.`,
    };
  }
  const edit: BlockEdit = (text, block, failures) =>
    ignoreKeys(
      text,
      block,
      failures.map((each) => each.change),
    );
  return [blockRequest(declaration, "ignore-changes", edit)];
}

function computedFieldsRequests(declaration: Declaration): Requests {
  const edit: BlockEdit = (text, block, failures) => {
    const wanted = failures.flatMap(({ change }) => change.spellings);
    return extendStringList(text, block, { name: "computed_fields", wanted, defaults: DEFAULT_COMPUTED_FIELDS });
  };
  return [blockRequest(declaration, "computed-fields", edit)];
}

function dropNullRequests(declaration: Declaration, { change }: Failure, instances: Instances): Requests {
  const path = ["manifest", ...change.path];
  const mapMayBeNull = instances.lackMap(declaration, path);
  const edit: BlockEdit = (text, block, failures) =>
    dropNulls(text, block, { path, mapMayBeNull, keys: new Set(failures.map((each) => each.change.key)) });
  return [blockRequest(declaration, "drop-null", edit, change.pathText)];
}
