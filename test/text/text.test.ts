import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { unescaped } from "../../src/hcl/syntax.js";
import { hclString, printable, printableJson, shellWord } from "../../src/text/escape.js";
import { glob, globSet } from "../../src/text/glob.js";

test.each([
  ["*", "a/b.c", true],
  ["*", "", true],
  ["*/name", "example.com/sub/name", true],
  ["*.io/*", ".hidden.io/..", true],
  ['module.a["eu"].*.web', 'module.a["eu"].kubernetes_service.web', true],
  ['module.a["eu"].*.web', "module.ae.kubernetes_service.web", false],
  ["metadata[*].labels", "metadata[0].labels", true],
  ["!a*b", "!axb", true],
  ["!a*b", "c", false],
  ["(a|b)*.", "a.", false],
  ["{prod,dev}/?", "dev/1", true],
  ["a**z", "a\\/\nz", true],
  ["a.b", "axb", false],
])("the glob %s on %s is %s", (pattern, text, matches) => {
  expect(glob(pattern)(text)).toBe(matches);
});

test("printable escapes what a terminal or a CI runner would act on, and nothing else", () => {
  expect(printable("a\n\u001b[2J\u009b\u007f\u202e\ud800##[error] ##vso[x]")).toBe(
    "a\\n\\u001b[2J\\u009b\\u007f\\u202e\\ud800#\\u0023[error] #\\u0023vso[x]",
  );
  expect(printable("größe 名前 👩‍💻 ## [x]")).toBe("größe 名前 👩‍💻 ## [x]");
});

test("HCL strings open no template", () => {
  expect(hclString('${a} %{b} "c" \\')).toBe('"$${a} %%{b} \\"c\\" \\\\"');
  expect(hclString("$${a}")).toBe('"$$\\u007ba}"');
});

const awkward = fc.string({ unit: fc.constantFrom(..."$%{}\"'\\\n\u001b#[ a*;`é") });

test("escaped text reads back as it was, in HCL, JSON and bash", () => {
  const texts = fc.sample(awkward, { seed: 7, numRuns: 300 });
  expect(texts.map((text) => unescaped(hclString(text).slice(1, -1)))).toEqual(texts);
  expect(JSON.parse(printableJson(texts))).toEqual(texts);
  const echoed = execFileSync("bash", ["-c", `printf '%s\\0' ${texts.map(shellWord).join(" ")}`], { encoding: "utf8" });
  expect(echoed.split("\0").slice(0, -1)).toEqual(texts);
});

test("a set of globs finds what trying each glob finds", () => {
  const word = (letters: string[]) =>
    fc.array(fc.constantFrom(...letters), { maxLength: 5 }).map((each) => each.join(""));
  const patterns = fc.array(word(["a", "b", "/", ".", "*", "?", "{a,bb}", "{", "["]));
  const property = fc.property(patterns, word(["a", "b", "/", ".", "{", "["]), (globs, text) => {
    expect(globSet(globs, (pattern) => pattern)(text)).toEqual(globs.filter((pattern) => glob(pattern)(text)));
  });
  fc.assert(property, { seed: 8, numRuns: 1000 });
});
