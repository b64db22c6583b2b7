import { existsSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { describe, expect, test } from "vitest";
import { check } from "../src/index.js";
import { fixture, fixtures, sourcesIn } from "./support/fixtures.js";
import { reportWithSources } from "./support/sources.js";

const validateReport = new Ajv({ allowUnionTypes: true }).compile(
  JSON.parse(readFileSync("schemas/report.schema.json", "utf8")),
);
const isSpurious = ({ truth }) => truth !== "intentional";
const id = ({ address, path, key }) => `${address} ${path} ${key}`;

function verdictOf(change) {
  const measured = isSpurious(change) && change.measured;
  return {
    classification: change.truth,
    fails: change.churns,
    ...(measured && { failsApply: measured === "apply-fails" }),
  };
}

const demandByPlan = (change) =>
  ({ decides: verdictOf(change), passes: { fails: false }, either: {} })[change.planAlone];

function expectChanges(findings, changes, demandOf) {
  for (const change of changes) {
    const found = findings.filter((finding) => id(finding) === id(change));
    expect(found.map((finding) => ({ ...finding, failsApply: finding.effect === "apply-fails" }))).toMatchObject([
      demandOf(change),
    ]);
  }
  const unlisted = findings.filter((finding) => !changes.map(id).includes(id(finding)));
  expect(unlisted.filter(({ classification }) => classification !== "intentional")).toEqual([]);
  expect(
    findings.filter(({ path }) =>
      /^(object|manifest)\.|(terraform|effective)_(labels|annotations)$|tags_all$/.test(path),
    ),
  ).toEqual([]);
}

function expectFindings(report, changes, demandOf) {
  const { findings } = report.plans[0];
  expectChanges(findings, changes, demandOf);
  expect(report.passed).toBe(!findings.some(({ fails }) => fails));
  expect(JSON.stringify(report)).not.toContain("s3cr3t");
  expect(validateReport(report) || validateReport.errors).toBe(true);
}

describe("from the plan alone", () => {
  test.each(fixtures)("$name", async ({ text, changes, config }) => {
    const report = await check(text("plan"), { config });
    const seen = changes.filter(({ planAlone }) => planAlone !== "unseen");
    if (seen.length < changes.length) expect(report.plans[0].warnings).toMatchObject([{ code: "unexplained-update" }]);
    expectFindings(report, seen, (change) => ({
      ...demandByPlan(change),
      rule: change.rule,
    }));
  });
});

describe("with live objects", () => {
  test.each(fixtures.filter(({ has }) => has("live")))("$name", async ({ text, changes, config }) => {
    const harmless = (change) => isSpurious(change) && !change.churns && change.planAlone === "passes";
    const report = await check(text("plan"), { live: text("live"), config });
    expectFindings(report, changes, (change) => ({
      ...(harmless(change) ? { fails: false } : verdictOf(change)),
      rule: change.ruleWithLive ?? change.rule,
    }));
  });
});

describe("with the applied plan", () => {
  const recurring = ({ changes }) =>
    changes.filter(
      ({ measured, truth, planAlone }) => planAlone !== "unseen" && measured === "recurs" && truth !== "intentional",
    );
  test.each(fixtures.filter((each) => recurring(each).length > 0))("$name", async (each) => {
    const report = await check(each.text("next-plan"), { applied: each.text("plan"), config: each.config });
    expectFindings(report, recurring(each), ({ truth }) => ({
      classification: truth,
      fails: true,
      confidence: "proven",
    }));
  });
});

describe("with the base", () => {
  test.each(fixtures.filter(({ folder }) => existsSync(`${folder}/base`)))(
    "$name",
    async ({ json, folder, changes, config }) => {
      const plan = await reportWithSources(json("plan"), {
        now: sourcesIn(folder),
        base: sourcesIn(`${folder}/base`),
        config,
      });
      const byPlan = (change) => (change.churns && change.planAlone === "passes" ? {} : demandByPlan(change));
      const demandOf = (change) =>
        ({ decides: verdictOf(change), warns: { churns: true } })[change.withBase] ?? byPlan(change);
      expectChanges(plan.findings, changes, demandOf);
    },
  );
});

// Each look-alike, and the spurious fixtures that it resembles.
const LOOK_ALIKES = {
  "hand-edit-date-and-ticket": /^unlisted-controller-uuid$/,
  "interpolated-key-deleted": /^admission-label|^label-metakube/,
  "own-helm-keys-deleted": /^whole-map-ignored$/,
  "tofu-provider-for-each": /^(data-shares-field-manager|other-stack-patch)$/,
  "aks-spot-label-undeclared": /^aks-spot-label-replaces$/,
  "annotations-own-restart-stamp-removed": /rollout-restart$|^template-annotations-restart$/,
  "argocd-subscription-removed": /^argocd-application-notified$/,
  "cloud-run-launch-stage-removed": /^cloud-run-operation-id$|^label-cloud-run/,
  "cloud-run-v2-client-name-removed": /^cloud-run-v2-user-image$/,
  "configmap-hand-edit-reverted": /unlisted-controller/,
  "cron-job-template-label-added":
    /^(job-template-label-never-lands|statefulset-claim-label|job-manifest|label-civo-pool-never-lands)$/,
  "deployment-pod-annotation-edited": /^(deployment-declares-revision|label-istio-revision-moved)$/,
  "gke-pool-own-label-removed": /^gke-pool-resource-labels$/,
  "google-labels-edited": /^(import-google-labels|google-default-label-moved)$/,
  "ingress-annotations-added": /^import-ingress/,
  "kubectl-labels-edited": /^import-kubectl-namespace/,
  "labels-key-moves-between-managers": /^two-resources-one-/,
  "labels-shared-key-dropped-on-purpose": /^labels-.*share-(field-)?manager$/,
  "manifest-computed-map-edited":
    /^(manifest-argo-notified|daemonset-apply-fails|import-manifest-|import-secret-last-applied)/,
  "manifest-declared-key-forced": /^manifest-declared-key-hand-edited$/,
  "manifest-replaced-with-foreign-key": /^manifest-(foreign-key|namespace-name-label)/,
  "manifest-top-label-nulled": /^(yaml-value-blanked|manifest-null-root-on-create|rule-label-(null|optional|stale))/,
  "namespace-catalog-key-other-kind": /^(namespace-(openshift|rancher|ignored)|import-helm-owned)/,
  "namespace-internal-label-added": /^import-(namespace|secret-cli|configmap)/,
  "namespace-internal-label-removed": /^(rancher-namespace-|namespace-(declares-server-key|server-key-undeclared))/,
  "rancher-cluster-own-label-removed": /^rancher-cluster-provider-label$/,
  "rule-hand-edit-in-atomic-list": /^rule-hand-edit-conflicts$/,
  "rule-label-known-after-apply-computed": /^rule-label-known-after-apply$/,
  "service-gke-neg-removed-on-purpose": /^(foreach-neg|service-gke-neg-|service-replaced|gke-neg-rewritten)/,
  "subnet-cluster-tag-removed-on-purpose": /^subnet-(cluster-tag|and-ec2-tag)$|^role-custodian-mark$|^vpc-robot-stamp$/,
  "helm-values-edited": /^(helm-label-overwritten|embedded-helm-revision-label)$/,
  "kubectl-hand-edit-reverted": /^kubectl-label-overwritten$/,
  "group-tag-edited": /^group-ecs-managed$/,
  "import-adds-new-tags": /^(import-tag-equals-default|aws4-tag-repeats-default|vpc-declares-ignored-tag)$/,
  "launch-template-tags-edited": /^instance-volume-tags-rival$/,
  "tag-azure-own-link-removed": /^tag-azure-(app-insights-links|policy-created|key-case)$/,
  "tag-oci-own-tag-removed": /^tag-oci-tag-defaults$/,
  "untyped-label-removed": /^untyped-label-nulled$/,
};

test("every spurious fixture has a look-alike", () => {
  const spurious = fixtures.filter(({ changes }) => changes.some(isSpurious)).map(({ name }) => name);
  expect(spurious.filter((name) => !Object.values(LOOK_ALIKES).some((pattern) => pattern.test(name)))).toEqual([]);
});

test.each(Object.keys(LOOK_ALIKES))("the look-alike %s stays intentional", async (name) => {
  const { text, has, config } = fixture(name);
  const { summary } = await check(text("plan"), { live: has("live") ? text("live") : undefined, strict: true, config });
  expect(summary.changes).toBeGreaterThan(0);
  expect(summary.byClassification.intentional).toBe(summary.changes);
});
