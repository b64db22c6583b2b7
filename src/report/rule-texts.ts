import type { Classification, RuleId } from "../model/report.js";

export interface RuleText {
  classification: Classification;
  title: string;
  why: string;
  fix: string;
}

const LEAVE_TO_WRITER =
  "Put the one key into ignore_changes. On a kubernetes_manifest, put the map into computed_fields instead. In a downloaded module, use the provider's ignore_labels or ignore_annotations, which reach only a typed resource's own metadata.";
const APPLY_ONCE =
  "Apply once, with --fail-on server-applied,vanished-key. Do not use ignore_changes, which would leave the key unmanaged.";
const NOTHING = "Nothing to fix.";

export const RULE_TEXTS: Record<RuleId, RuleText> = {
  "api-server-key": {
    classification: "server-applied",
    title: "The plan removes or changes a key that the API server owns",
    why: "The API server keeps kubernetes.io/metadata.name equal to each namespace's name, whatever is sent. The change never lands, so it is in every plan.",
    fix: "Put the key into ignore_changes. If the configuration declares it, deleting it there works too under the kubernetes provider.",
  },
  "catalog-key": {
    classification: "server-applied",
    title: "The plan undoes a key that a known server or tool writes",
    why: "The catalog, or serverKeys in your config, expects this key in this map on this kind. A key that people also set counts only when the plan's drift shows that it was written outside Terraform.",
    fix: LEAVE_TO_WRITER,
  },
  "outside-write": {
    classification: "server-applied",
    title: "The plan undoes a write by something unknown",
    why: "The key was written outside Terraform and is in no catalog. A controller would write it again and a person would not, and one plan cannot tell which it was. It is unsure, and fails only with --strict.",
    fix: "Settle it with --cluster, --live or --applied. If a controller writes it, add it to serverKeys in your config and leave it to its writer. If a person did, apply.",
  },
  "controller-key": {
    classification: "server-applied",
    title: "The plan undoes a key that a controller owns in the cluster",
    why: "The live object's managedFields give the key to a field manager that is neither Terraform nor a person's tool.",
    fix: LEAVE_TO_WRITER,
  },
  "rival-resource": {
    classification: "server-applied",
    title: "Another resource declares the key that this one removes",
    why: "One resource owns an object's whole map, and a kubernetes_labels, kubernetes_annotations or manifest sets a key in it. Each apply undoes the last.",
    fix: "Put the key into ignore_changes on the resource that owns the whole map, or declare it only there.",
  },
  "shared-field-manager": {
    classification: "server-applied",
    title: "Two resources patch one object under one field manager",
    why: "A server-side apply makes a manager's keys exactly those that were sent. Two kubernetes_labels or kubernetes_annotations with the same field_manager, the default included, remove each other's keys.",
    fix: "Give each a field_manager of its own. Let the one whose keys are live keep the old name, or that name goes on owning them and the next edit conflicts.",
  },
  "manifest-foreign-key": {
    classification: "server-applied",
    title: "A manifest plans to undo a key that it does not own",
    why: "Only object changes, not manifest. A server-side apply cannot remove a key that another manager wrote, or take back a changed value without force, so the apply fails, whoever wrote it.",
    fix: "Put the whole map into computed_fields, restating the two defaults in a new list. For a changed value or a key inside a list, set force_conflicts. ignore_changes and the provider's ignore settings have no effect on a manifest.",
  },
  "manifest-co-owned-key": {
    classification: "server-applied",
    title: "A manifest drops a key that another field manager also owns",
    why: "The key leaves the object only when its last owner drops it. After an import, the tool that created the object still owns it, so it stays and Terraform rejects the result.",
    fix: "Delete the key once with kubectl, or put the map into computed_fields to let it stay.",
  },
  "repeated-change": {
    classification: "server-applied",
    title: "A change that was applied is planned again",
    why: "The plan given with --applied held the same change to the same key. That is churn under any provider, assuming that the plan was applied. A repeated addition is a vanished key.",
    fix: "Leave the key to its writer, and add the printed entry to serverKeys in your config. Delete a key that the server drops from the configuration.",
  },
  "import-hidden-key": {
    classification: "import-drift",
    title: "After an import, the plan adds a key that the provider hides",
    why: "The provider drops kubernetes.io keys, and those that its ignore settings match, when it imports. Declared ones then look new. The live value may be the same, different or missing, so this is the one rule that fails on a judgement.",
    fix: `Check the live value with --cluster or the printed command. ${APPLY_ONCE}`,
  },
  "import-manifest": {
    classification: "import-drift",
    title: "An imported manifest adds a key that the object already has",
    why: "An import fills object and leaves manifest null, so every declared key looks new.",
    fix: APPLY_ONCE,
  },
  "import-effective-label": {
    classification: "import-drift",
    title: "The plan adds a key that Google's effective map already has",
    why: "An import leaves labels and annotations empty, and fills effective_labels and effective_annotations. An equal value there proves that nothing changes.",
    fix: APPLY_ONCE,
  },
  "already-live": {
    classification: "import-drift",
    title: "The plan adds a key that the live object already has",
    why: "The live object has the planned value, and only state lacks it. This finds imports that leave no trace in the plan.",
    fix: APPLY_ONCE,
  },
  "manifest-null": {
    classification: "vanished-key",
    title: "A key in a manifest's map is null",
    why: "Outside computed_fields, a null does not remove a key. Either the provider sends the old value again, silently, or the apply fails because the key has vanished. An optional() attribute that is left out becomes such a null.",
    fix: "Drop the entry, or filter nulls out of the map with a for expression. Replacing the resource fails the same way.",
  },
  "manifest-unknown-value": {
    classification: "vanished-key",
    title: "A manifest's value is known only after apply",
    why: "The provider plans the old value in object. If the new one differs, Terraform rejects the final plan.",
    fix: "Put the map into computed_fields.",
  },
  "immutable-template": {
    classification: "vanished-key",
    title: "The plan changes a template that cannot be changed",
    why: "The provider plans an update to a job's pod template or a volume claim template, and reports success without changing it.",
    fix: "Revert the change, or apply with -replace.",
  },
  "configuration-edit": {
    classification: "intentional",
    title: "The configuration changed",
    why: "The plan or the live object shows that the change comes from the configuration, or nothing points elsewhere.",
    fix: NOTHING,
  },
  "hand-edit": {
    classification: "intentional",
    title: "The plan undoes a person's edit",
    why: "The live object's managedFields give the key to kubectl, k9s, Lens or a like tool. Undoing that is Terraform's job, and it sticks.",
    fix: "Apply, or copy the edit into the configuration to keep it.",
  },
  "intentional-key": {
    classification: "intentional",
    title: "Your config calls this key intentional",
    why: "The key matches intentionalKeys, which overrides every other rule and all evidence.",
    fix: NOTHING,
  },
};

export const RULE_IDS = Object.keys(RULE_TEXTS) as RuleId[];
