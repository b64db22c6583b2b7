import { sha256 } from "@noble/hashes/sha2.js";
import type { Finding } from "../model/report.js";

// Loading node:crypto takes a third of the start-up budget, which is what this many hashes cost without it.
const MOST_WITHOUT_CRYPTO = 20;
let hashed = 0;

function sha256Hex(text: string): string {
  const crypto = ++hashed > MOST_WITHOUT_CRYPTO ? process.getBuiltinModule?.("node:crypto") : undefined;
  return (
    crypto?.createHash("sha256").update(text).digest("hex") ?? Buffer.from(sha256(Buffer.from(text))).toString("hex")
  );
}

/** Baselines store these, so the recipe must never change. */
export function fingerprintOf(
  stack: string,
  { address, path, key }: Pick<Finding, "address" | "path" | "key">,
): string {
  return sha256Hex(JSON.stringify([stack, address, path, key])).slice(0, 32);
}
