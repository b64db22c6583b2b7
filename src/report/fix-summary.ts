import type { FixPlan } from "../fix/fix.js";
import { groupBy } from "../model/collections.js";
import { pathIn } from "../source/files.js";
import { count } from "../text/words.js";
import * as words from "./wording.js";

interface Context {
  written: boolean;
  repository: string;
  severalStacks: boolean;
}

/** What `tfchurn fix` did, and what is left to do by hand. */
export function fixSummary({ changes, cured, alreadyCured, refused }: FixPlan, context: Context): string {
  if (cured.length + alreadyCured.length + refused.length === 0)
    return "Nothing fails the gate, so there is nothing to fix.\n";
  const alike = groupBy(
    refused,
    ({ failure: { finding }, reason }) => `${reason}\0${finding.fix?.summary}\0${finding.fix?.snippet}`,
  );
  const manual = [...alike.values()].map((group) => refusalLines(group, context).join("\n"));
  const files = count(changes.length, "file");
  const findings = count(cured.length, "finding");
  const outcome = context.written
    ? [
        ...changes.map(({ path }) => `Edited ${words.name(pathIn(context.repository, path))}`),
        `Cured ${findings} in ${files}. Plan again to confirm.`,
      ]
    : [`This diff cures ${findings} in ${files}. Add --write, or pipe it to git apply in the repository's root.`];
  const ending = [
    ...(changes.length > 0 ? outcome : []),
    alreadyCured.length > 0 &&
      `The sources already hold the cure for ${count(alreadyCured.length, "finding")}. Plan again.`,
    refused.length > 0 && `${count(refused.length, "finding needs", "findings need")} a step by hand.`,
  ];
  return `${[...manual, ending.filter(Boolean).join("\n")].join("\n\n")}\n`;
}

function refusalLines(group: FixPlan["refused"], { severalStacks }: Context): string[] {
  const places = group.map(({ failure: { finding, stack } }) => {
    const details = [severalStacks && `in ${words.name(stack.name)}`, words.locationName(finding.location)];
    return [`✖ ${words.name(finding.address)}`, words.keyName(finding), ...details].filter(Boolean).join("  ");
  });
  const fix = group[0]?.failure.finding.fix;
  const snippet = fix?.snippet ? words.snippetLines(fix.snippet).map((line) => `    ${line}`) : [];
  return [
    ...places,
    `  Not edited: ${words.sentence(group[0]?.reason ?? "")}`,
    `  By hand: ${fix?.summary}`,
    ...snippet,
  ];
}
