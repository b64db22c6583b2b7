import { memoize } from "../../model/collections.js";
import type { Path, Step } from "../../model/index.js";
import { pascalCase } from "../../text/words.js";

/** Blocks of a `spec` that stand for a list in the object. Every other block is a list of one only in Terraform. */
const LIST_BLOCKS: ReadonlySet<Step | undefined> = new Set(["volume_claim_template", "volume"]);

const camelCase = memoize((name: string): string => name.slice(0, 1) + pascalCase(name).slice(1));

/** A path through Terraform's nested blocks, as a path in the Kubernetes object. */
export function blockPathInObject(path: Path): Path {
  const isList = (index: number): boolean => LIST_BLOCKS.has(path[index]) && path[index - 2] === "spec";
  return path.flatMap((step, index): Step[] => {
    if (typeof step === "number") return isList(index - 1) ? [step] : [];
    return [camelCase(step) + (isList(index) ? "s" : "")];
  });
}
