import { fstatSync, writeFileSync } from "node:fs";
import type { Readable } from "node:stream";
import { MAX_BYTES, tooLarge } from "../model/limits.js";
import { unwritable } from "./faults.js";

export const [STDIN, STDOUT, STDERR] = [0, 1, 2] as const;

/** A pipe has no size to check beforehand, so it is counted as it comes. */
export async function readPipe(pipe: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of pipe) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function writeTo(descriptor: 1 | 2, text: string): void {
  const stream = descriptor === STDOUT ? process.stdout : process.stderr;
  if (stream.listenerCount("error") === 0) stream.on("error", throwUnlessReaderLeft);
  try {
    // Node's own stream for a file takes a short write for a whole one.
    if (fstatSync(descriptor).isFile()) writeFileSync(descriptor, text);
    else stream.write(text);
  } catch (error) {
    throwUnlessReaderLeft(error);
  }
}

// A reader that stops early, such as head, must not turn the verdict into a fault.
function throwUnlessReaderLeft(error: unknown): void {
  if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw unwritable("The output", error);
}
