import { TfchurnError } from "./errors.js";

export const MAX_BYTES = 500_000_000;
export const MAX_DEPTH = 1000;

export function tooLarge(): TfchurnError {
  return new TfchurnError("too-large", "It is larger than 500 MB, the most that tfchurn reads.");
}

export function tooDeep(): TfchurnError {
  return new TfchurnError("too-deep", "It is nested deeper than 1,000 levels, the most that tfchurn reads.");
}

/** For parsed values. JSON text is measured before it is parsed. */
export function checkDepth(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null) return;
  if (depth > MAX_DEPTH) throw tooDeep();
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
}
