import { textAt } from "../model/json.js";
import { currentText } from "../plan/resource.js";
import { objectNamedBy, type Provider, plain } from "./provider.js";

const DEFAULT_FIELD_MANAGER = "Terraform";

/** `kubernetes_labels` and `kubernetes_annotations`, which set some keys of an object that something else owns. */
export const kubernetesPatch: Provider = {
  ...plain,
  style: "patch",
  kindOf: (resource) => currentText(resource, ["kind"]) ?? null,
  objectOf: (resource) =>
    objectNamedBy(
      resource.diff.at(["metadata", 0]),
      currentText(resource, ["api_version"]),
      currentText(resource, ["kind"]),
    ),
  objectPathOf: (path) =>
    path[0] === "template_annotations" ? ["spec", "template", "metadata", "annotations"] : ["metadata", ...path],
  readsOnlyOwnKeys: () => true,
  fieldManagerOf: ({ diff }) =>
    diff.child("field_manager").unknown ? undefined : (textAt(diff.after, ["field_manager"]) ?? DEFAULT_FIELD_MANAGER),
};
