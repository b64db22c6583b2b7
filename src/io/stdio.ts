import { fstatSync, readSync, writeSync } from "node:fs";
import { memoize } from "../model/collections.js";
import { MAX_BYTES, tooLarge } from "../model/limits.js";
import { unwritable } from "./faults.js";

// process.stdout and node:tty load Node's whole stream and network stack, a quarter of the start-up budget.
// So both are touched only for a terminal, or for a pipe that would block.

export const [STDIN, STDOUT, STDERR] = [0, 1, 2] as const;
const CHUNK_BYTES = 65_536;

export const isTerminal = memoize((descriptor: 0 | 1 | 2): boolean => {
  const stream = (["stdin", "stdout", "stderr"] as const)[descriptor];
  return fstatSync(descriptor).isCharacterDevice() && process[stream].isTTY === true;
});

/** A pipe has no size to check beforehand, so it is counted as it comes. */
export async function readPipe(descriptor: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const keep = (chunk: Buffer): void => {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge();
    chunks.push(chunk);
  };
  try {
    const space = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let read = readSync(descriptor, space); read > 0; read = readSync(descriptor, space)) {
      keep(Buffer.from(space.subarray(0, read)));
    }
  } catch (error) {
    // Windows reports the end of a pipe as EOF. The stream copes with both.
    if (descriptor !== STDIN || !/^(?:EAGAIN|EOF)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
    for await (const chunk of process.stdin) keep(chunk);
  }
  return Buffer.concat(chunks);
}

/** Once a descriptor's stream holds output, the rest must queue behind it. */
const streamed = new Set<number>();

export function writeTo(descriptor: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    const direct = !streamed.has(descriptor) && !isTerminal(descriptor);
    while (direct && written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throwUnlessReaderLeft(error);
  }
  if (written === bytes.length) return;
  const stream = descriptor === STDOUT ? process.stdout : process.stderr;
  if (!streamed.has(descriptor)) stream.on("error", throwUnlessReaderLeft);
  streamed.add(descriptor);
  stream.write(bytes.subarray(written));
}

/** Saves the time that Node takes to wind down. With output still in a stream, that would cut it off. */
export function exitIfAllWritten(): void {
  if (streamed.size === 0) process.exit();
}

// A reader that stops early, such as head, must not turn the verdict into a fault.
function throwUnlessReaderLeft(error: unknown): void {
  if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw unwritable("The output", error);
}
