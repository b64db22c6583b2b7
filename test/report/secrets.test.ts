import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { FORMATS } from "../../src/report/formats.js";
import { NO_PAINT } from "../../src/report/view.js";
import { findingsOf, NEG_STATUS, planOf, typed, update } from "../support/plans.js";

const SECRET = "731904562";
const leaking = (value: string) =>
  update("kubernetes_service_v1.web", typed({ annotations: { [NEG_STATUS]: value } }), typed({ annotations: {} }));
const settled = (address: string, values, mask) =>
  update(address, values, values, { change: { actions: ["no-op"], before_sensitive: mask, after_sensitive: mask } });
const stored = (address: string, mode: string) => ({
  values: {
    root_module: {
      resources: [
        { address: 'data.a.b["{"]', mode: "data", values: { mode: "data" } },
        { address, mode, values: { token: SECRET }, sensitive_values: { token: true } },
      ],
    },
  },
});

const PLACES = {
  "a Secret's data": [[settled("kubernetes_secret_v1.s", { data: { token: SECRET } }, { data: true })]],
  "an unchanged key": [[settled("a_b.c", { labels: { hook: SECRET } }, { labels: { hook: true } })]],
  "a list in another resource": [[settled("a_b.c", { users: [{ pin: SECRET }] }, { users: [{ pin: true }] })]],
  drift: [[], { resource_drift: [settled("a_b.c", { pin: SECRET }, true)] }],
  "an output": [[], { output_changes: { o: { actions: ["no-op"], after: SECRET, after_sensitive: true } } }],
  "a number variable": [
    [],
    {
      variables: { pin: { value: Number(SECRET) } },
      configuration: { root_module: { variables: { pin: { sensitive: true } } } },
    },
  ],
  "a data source": [[], { prior_state: stored('data.vault_secret.s["{"]', "data") }],
  "a resource that -target leaves out": [[], { complete: false, prior_state: stored("a_b.c", "managed") }],
};

test.each(Object.keys(PLACES))("a value that is sensitive in %s reaches no format", async (place) => {
  const [others, rest] = PLACES[place];
  for (const value of [SECRET, `https://hooks.example/${SECRET}/post`]) {
    const report = await check(JSON.stringify(planOf([leaking(value), ...others], rest), null, 1));
    expect(report.plans[0].findings).toMatchObject([{ sensitive: true, before: null }]);
    for (const format of Object.values(FORMATS)) {
      expect(format(report, { verbose: true, paint: NO_PAINT })).not.toContain(SECRET);
    }
  }
  expect(await findingsOf(planOf([leaking("harmless"), ...others], rest))).toMatchObject([{ before: "harmless" }]);
});

test("a value that only the applied plan marks is withheld", async () => {
  const applied = planOf(PLACES["a Secret's data"][0]);
  expect(await findingsOf(planOf([leaking(SECRET)]), { applied })).toMatchObject([{ before: null }]);
});

test("a short secret hides its equal, and not every value that holds it", async () => {
  const shown = async (value) => (await findingsOf(planOf([leaking(value), settled("a_b.c", { pin: "42" }, true)])))[0];
  expect([await shown("42"), await shown("port-8042")]).toMatchObject([{ before: null }, { before: "port-8042" }]);
});
