import { lazy } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import { isContainer } from "../model/index.js";
import { MAX_DEPTH, tooDeep } from "../model/limits.js";
import { lineFinder } from "./words.js";

// Setting the parser up takes a twentieth of a small check, and most runs read no YAML.
const loadYaml = lazy((): typeof import("js-yaml") => require("js-yaml"));

const MOST_ALIASED_VALUES = 1_000_000;

interface Extent {
  values: number;
  depth: number;
}

/** With aliases written out. A few lines of them can stand for billions of values, or hold themselves. */
function extentOf(value: unknown, known: Map<object, Extent>): Extent {
  if (!isContainer(value)) return { values: 1, depth: 0 };
  const seen = known.get(value);
  if (seen) return seen;
  known.set(value, { values: Infinity, depth: Infinity });
  const extent = { values: 1, depth: 1 };
  for (const each of Object.values(value)) {
    const inner = extentOf(each, known);
    extent.values += inner.values;
    extent.depth = Math.max(extent.depth, inner.depth + 1);
  }
  known.set(value, extent);
  return extent;
}

/** Every document in the text. */
export function parseYaml(text: string): unknown[] {
  const { CORE_SCHEMA, loadAll, mergeTag, YAMLException } = loadYaml();
  try {
    const documents = loadAll(text, { schema: CORE_SCHEMA.withTags(mergeTag), maxDepth: MAX_DEPTH + 1 });
    const { values, depth } = extentOf(documents, new Map());
    if (depth > MAX_DEPTH + 2) throw tooDeep();
    if (values > text.length + MOST_ALIASED_VALUES)
      throw new TfchurnError(
        "too-large",
        "Its YAML aliases stand for more than a million values, the most that tfchurn reads.",
      );
    return documents;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw tooDeep();
    // The rest of the parser's message quotes the text, which may be sensitive.
    const words = error.reason.match(/^[a-z ]*/i)?.[0].trim();
    const cause = words?.includes("alias") ? "text that starts with * needs quotes" : words;
    throw new TfchurnError("invalid-json", `It is not valid YAML at line ${(error.mark?.line ?? 0) + 1} (${cause}).`);
  }
}

/** The line of each key in a valid text, by its document's index and its path, joined with NULs. */
export function keyLinesOf(text: string): Map<string, number> {
  const { EVENT_ID, getScalarValue, parseEvents } = loadYaml();
  const lineAt = lineFinder(text);
  const lines = new Map<string, number>();
  const open = [{ path: "", isMapping: false, count: 0, key: "" }];
  for (const event of parseEvents(text, { maxDepth: MAX_DEPTH + 1 })) {
    const parent = open.at(-1);
    if (!parent || event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      if (open.length > 1) open.pop();
      continue;
    }
    const position = parent.count++;
    if (parent.isMapping && position % 2 === 0 && event.type === EVENT_ID.SCALAR) {
      parent.key = getScalarValue(text, event);
      lines.set(parent.path + parent.key, lineAt(event.valueStart));
    } else if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      const path = `${parent.path}${parent.isMapping ? parent.key : position}\0`;
      open.push({ path, isMapping: event.type === EVENT_ID.MAPPING, count: 0, key: "" });
    }
  }
  return lines;
}
