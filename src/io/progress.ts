import { printable } from "../text/escape.js";
import { shorten } from "../text/words.js";
import { STDERR, writeTo } from "./stdio.js";

let showing = false;

/** One line on standard error that the next replaces, and empty text clears. Only a terminal sees it. */
export function showProgress(text: string): void {
  if ((!text && !showing) || !process.stderr.isTTY || process.env.TERM === "dumb") return;
  writeTo(STDERR, `\r\u001b[K${shorten(printable(text), (process.stderr.columns || 80) - 1)}`);
  showing = text !== "";
}
