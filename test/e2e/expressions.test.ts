import { test } from "vitest";
import { KNOWN_EXPRESSIONS } from "../support/expressions.js";
import { newStack } from "./support/stack.js";
import { succeed } from "./support/tools.js";

test("Terraform gives each expression the value that the unit tests expect", async (context) => {
  const stack = await newStack(context);
  const locals = KNOWN_EXPRESSIONS.map(([expression], index) => `e${index} = ${expression}\n`);
  const all = KNOWN_EXPRESSIONS.map((_, index) => `local.e${index}`);
  stack.write("main.tf", `locals {\n${locals.join("")}}\noutput "all" { value = [${all}] }\n`);
  await succeed(stack.terraform("apply", "-auto-approve"));
  const values = JSON.parse(await succeed(stack.terraform("output", "-json", "all")));
  context.expect(values).toEqual(KNOWN_EXPRESSIONS.map(([, value]) => value));
});
