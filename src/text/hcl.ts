import type { Path } from "../model/index.js";
import { hclString } from "./escape.js";

/** A path as HCL reads it: `spec[0].template[0].metadata[0].labels`. */
export function hclTraversal(path: Path): string {
  const steps = path.map((step) => {
    if (typeof step === "number") return `[${step}]`;
    return /^[A-Za-z_][\w-]*$/.test(step) ? `.${step}` : `[${hclString(step)}]`;
  });
  return steps.join("").replace(/^\./, "");
}

export function keyReference(path: Path, key: string): string {
  return `${hclTraversal(path)}[${hclString(key)}]`;
}
