import { inRootMetadata, type KeyChange } from "../changes/key-change.js";
import { passesThroughSet } from "../families/plain/spellings.js";
import { parseAddress } from "../model/address.js";
import { unique } from "../model/collections.js";
import { renderPath } from "../model/json.js";
import type { Fix } from "../model/report.js";
import type { Resource } from "../plan/resource.js";
import { exactPattern, ignoreSettingFor } from "../providers/ignore-settings.js";
import { computedFieldsOf } from "../providers/kubernetes-manifest.js";
import { isFiltered } from "../providers/kubernetes-typed.js";
import { groupOf } from "../providers/provider.js";
import { hclString, shellWord } from "../text/escape.js";
import { hclList } from "../text/hcl.js";
import type { Facts } from "./rule.js";

export const ALLOW_IMPORT_FLAG = "--fail-on server-applied,vanished-key";
const MOST_MANAGER_CHARACTERS = 100;

/** The cure for a key that a server writes, which depends on the resource and on who may edit it. */
export function leaveToServer(change: KeyChange, facts: Facts): Fix {
  if (change.manifest) return computedFields(change);
  if (
    change.blockList ||
    passesThroughSet(change.resource.type, change.path) ||
    change.provider.readsOnlyOwnKeys(change)
  ) {
    const step = change.operation === "remove" ? "Declare the key with its live value" : "Stop declaring the key";
    return editConfiguration(`${step}; ignore_changes cannot single it out here.`);
  }
  if (facts.inDownloadedModule && isFiltered(change) && change.operation === "remove") {
    const summary = "The module is downloaded, so add this to the kubernetes provider's block; then apply once.";
    const snippet = `${ignoreSettingFor(change.path)} = ${hclList([exactPattern(change.key)])}`;
    return { kind: "provider-ignore", summary, snippet };
  }
  const summary =
    change.operation === "remove"
      ? "Tell Terraform to leave it to its writer, in the resource's block."
      : "Delete the key from the configuration, or leave it to its writer in the resource's block.";
  const entries = change.spellings.map((map) => `${map}[${hclString(change.key)}]`);
  return { kind: "ignore-changes", summary, snippet: ignoreChangesSnippet(entries), entries };
}

export function ignoreChangesSnippet(references: readonly string[]): string {
  if (references.length === 1) return `lifecycle { ignore_changes = [${references[0]}] }`;
  return ["lifecycle {", "  ignore_changes = [", ...references.map((entry) => `    ${entry},`), "  ]", "}"].join("\n");
}

export function computedFields({ resource, spellings }: KeyChange): Fix {
  return {
    kind: "computed-fields",
    summary: "Let the server add to this map. Your edits still apply, but outside edits to it are no longer undone.",
    snippet: `computed_fields = ${hclList(unique([...computedFieldsOf(resource), ...spellings]))}`,
  };
}

export const FORCE_CONFLICTS: Fix = {
  kind: "force-conflicts",
  summary: "Take the field back from whoever changed it, or copy their change into the manifest.",
  snippet: "field_manager { force_conflicts = true }",
};

export const DROP_NULL: Fix = {
  kind: "drop-null",
  summary: "Drop the null entry, or filter nulls out of the map. Replacing the resource does not help.",
  snippet: "{ for k, v in <map> : k => v if v != null }",
};

export function ownFieldManager({ resource }: KeyChange): Fix {
  return {
    kind: "field-manager",
    summary: "Give each of these resources a field manager of its own.",
    snippet: `field_manager = ${hclString(fieldManagerName(resource))}`,
  };
}

export function fieldManagerName({ address }: Resource): string {
  const { modules, block } = parseAddress(address);
  return ["terraform", ...modules, block.replace(/^kubernetes_/, "")].join(".").slice(-MOST_MANAGER_CHARACTERS);
}

export function replaceResource({ resource }: KeyChange, warning: string): Fix {
  const snippet = `terraform apply ${shellWord(`-replace=${resource.address}`)}`;
  return { kind: "replace", summary: `Revert the change, or replace the resource, ${warning}.`, snippet };
}

export function editConfiguration(summary: string): Fix {
  return { kind: "edit-configuration", summary, snippet: "" };
}

export function applyOnce(): Fix {
  const summary = `Apply once, letting it through with ${ALLOW_IMPORT_FLAG}.`;
  return { kind: "apply-once", summary, snippet: "" };
}

export function checkThenApplyOnce(change: KeyChange): Fix {
  const summary = `Check that the live value is the planned one; then apply once, with ${ALLOW_IMPORT_FLAG}.`;
  return { kind: "apply-once", summary, snippet: commandToRead(change) };
}

/** The provider patches single keys only if state has some. Otherwise it writes the whole map. */
export function wholeMapWarning(change: KeyChange): string[] {
  if (!change.mapWasEmpty || change.provider.style !== "typed" || !inRootMetadata(change)) return [];
  return ["State has no keys in this map, so the apply writes all of it and wipes keys that the provider hides."];
}

function commandToRead({ object, objectPath, key }: KeyChange): string {
  if (!object || !objectPath) return "";
  const shown = (name: string): string => (object.sensitive ? "<withheld>" : name);
  const group = groupOf(object.apiVersion);
  const target = `${object.kind.toLowerCase()}${group && `.${group}`}/${shown(object.name)}`;
  const namespace = object.namespace ? [`--namespace=${shown(object.namespace)}`] : [];
  const field = `.${renderPath(objectPath)}.${key.replaceAll(".", "\\.")}`;
  return ["kubectl", "get", target, ...namespace, "-o", `jsonpath={${field}}`].map(shellWord).join(" ");
}
