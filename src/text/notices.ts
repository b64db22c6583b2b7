import { groupBy } from "../model/collections.js";
import type { Notice } from "../model/index.js";
import { listOf } from "./words.js";

/** One notice for each message, behind the list of the subjects that it was said of. */
export function mergeNotices(said: readonly (Notice & { subject: string })[]): Notice[] {
  return [...groupBy(said, ({ message }) => message)].map(([message, alike]) => ({
    code: alike[0]?.code ?? "",
    message: `${listOf(alike.map(({ subject }) => subject))}: ${message}`,
  }));
}
