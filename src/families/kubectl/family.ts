import type { KeyChange, MapSite, Path, Reading, Resource, Verdict } from "../../model/index.js";
import { at, changesInPlace, currentText, Diff, reprieved, textAt } from "../../model/index.js";
import { hclTraversal } from "../../text/hcl.js";
import { parseYaml } from "../../text/yaml.js";
import { kubernetes } from "../kubernetes/family.js";
import { type KubernetesFamily, type KubernetesJudgement, objectNamedBy, siteOn } from "../kubernetes/kubernetes.js";
import { withOwners } from "../kubernetes/managers.js";
import { findMaps } from "../plain/key-maps.js";
import { changesInMap } from "../plain/plain.js";

function changesOf(reading: Reading): KeyChange[] {
  const { resource } = reading;
  const { before, after } = resource.diff.child(
    at(resource.diff.after, ["yaml_body_parsed"]) ? "yaml_body_parsed" : "yaml_body",
  );
  if (!changesInPlace(resource) || typeof before !== "string" || typeof after !== "string" || before === after)
    return [];
  const maps = findMaps(new Diff(parseYaml(before)[0], parseYaml(after)[0]), {
    kindOfMap: reading.family.kindOfMap,
    pairByName: false,
    unchanged: false,
  });
  return maps.flatMap((map) => changesInMap(reading, map, null));
}

// An import copies the live object into the YAML, and cannot set the provider's own defaulted flags.
function wasImported({ importing, diff }: Resource): boolean {
  const { before, after } = diff.child("validate_schema");
  return importing || (before === null && typeof after === "boolean");
}

/** `kubectl_manifest`, of gavinbunney/kubectl and alekc/kubectl, whose maps are inside a YAML string. */
export const kubectl = {
  ...kubernetes,
  types: /^kubectl_manifest$/,
  changesOf,
  wasImported,
  describe(resource: Resource, path: Path): Partial<MapSite> {
    const kind = currentText(resource, ["kind"]);
    return {
      ...siteOn(objectNamedBy(resource.diff, currentText(resource, ["api_version"]), kind), kind, path),
      spellings: [hclTraversal(path)],
      attributes: [],
      state: wasImported(resource) ? "live-keys" : "declared-keys",
      // `yaml_body` is always marked and `yaml_body_parsed` never is, so the marks say nothing.
      withholdsValues: true,
    };
  },
  managerOf: ({ diff }: Resource): string | undefined => textAt(diff.after, ["field_manager"]),
  defaultManager: /^(?:HashiCorp|Terraform|terraform-provider-.*)$/,
  amend(judgement: KubernetesJudgement): Verdict {
    const verdict = withOwners(judgement);
    if (verdict.classification !== "server-applied" || !wasImported(judgement.change.resource)) return verdict;
    const reason = "The import copied it into the YAML in state. One apply clears that, so it passes.";
    return reprieved({ ...verdict, effect: "no-op" }, "import-copy", reason);
  },
} satisfies KubernetesFamily;
