import type { ProviderChange } from "../changes/key-change.js";
import { changesInMap, changesInPlace } from "../changes/plain-changes.js";
import { findMaps } from "../families/plain/key-maps.js";
import { Diff } from "../model/diff.js";
import { at, textAt } from "../model/json.js";
import { currentText, type Resource } from "../plan/resource.js";
import { hclTraversal } from "../text/hcl.js";
import { parseYaml } from "../text/yaml.js";
import { objectNamedBy, type Provider, plain } from "./provider.js";

function readChanges({ before, after }: Diff): ProviderChange[] {
  const parse = (body: unknown): unknown => parseYaml(String(body))[0];
  const bodies = new Diff(parse(before), parse(after));
  const maps = findMaps(bodies, { pairByName: false, unchanged: false });
  return maps.flatMap((map) => changesInMap(map, null)).map((change) => ({ ...change, attributes: [] }));
}

// An import copies the live object into the YAML, and cannot set the provider's own defaulted flags.
function wasImported({ importing, diff }: Resource): boolean {
  const { before, after } = diff.child("validate_schema");
  return importing || (before === null && typeof after === "boolean");
}

/** `kubectl_manifest`, of gavinbunney/kubectl and alekc/kubectl, whose maps are inside a YAML string. */
export const kubectl: Provider = {
  ...plain,
  style: "yaml",
  // `yaml_body` is always marked and `yaml_body_parsed` never is, so the marks say nothing.
  withholdsValues: true,
  changesOf: (resource) => {
    const body = resource.diff.child(at(resource.diff.after, ["yaml_body_parsed"]) ? "yaml_body_parsed" : "yaml_body");
    const comparable = typeof body.before === "string" && typeof body.after === "string";
    return changesInPlace(resource) && comparable && body.before !== body.after ? readChanges(body) : [];
  },
  kindOf: (resource) => currentText(resource, ["kind"]) ?? null,
  objectOf: (resource) =>
    objectNamedBy(resource.diff, currentText(resource, ["api_version"]), currentText(resource, ["kind"])),
  objectPathOf: (path) => path,
  spellingsOf: (_, path) => [hclTraversal(path)],
  readsOnlyOwnKeys: ({ resource }) => !wasImported(resource),
  wasImported,
  fieldManagerOf: ({ diff }) => textAt(diff.after, ["field_manager"]),
};
