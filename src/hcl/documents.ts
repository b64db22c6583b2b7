import { lazy } from "../model/collections.js";
import { isRecord } from "../model/index.js";
import { keyLinesOf, parseYaml } from "../text/yaml.js";
import type { Draft, Value } from "./value.js";
import { draftOf, fromDraft, fromPlain, list, mapping, member, NULL, OPEN, textOf, unknownFrom } from "./value.js";

/** What a YAML or JSON text holds. Its keys point at their lines, if the text's own place is known. */
export function decodeDocument(text: Value): Value {
  if (text.kind === "unknown" && text.encodes) return text.encodes;
  const documents = decodeDocuments(text);
  if (documents.kind !== "list") return documents;
  return documents.items.length > 1 ? OPEN : (documents.items[0] ?? NULL);
}

export function decodeDocuments(text: Value): Value {
  const draft = draftOf(text);
  if (!draft) return unknownFrom(text);
  try {
    const lines = lazy(() => keyLinesOf(draft.text));
    const documents = parseYaml(draft.text).map((document, index) => toValue(document, `${index}`, draft, lines));
    return list(documents.filter((document) => document.kind !== "scalar" || document.value !== null));
  } catch {
    return OPEN;
  }
}

function toValue(plain: unknown, path: string, draft: Draft, lines: () => Map<string, number>): Value {
  const textValue = (text: string): Value => fromDraft({ text, holes: draft.holes, origin: undefined });
  if (typeof plain === "string") return textValue(plain);
  if (Array.isArray(plain)) return list(plain.map((item, index) => toValue(item, `${path}\0${index}`, draft, lines)));
  if (!isRecord(plain)) return fromPlain(plain);
  const result = mapping([]);
  for (const [key, inner] of Object.entries(plain)) {
    const line = draft.origin && lines().get(`${path}\0${key}`);
    const place =
      draft.origin && line ? { file: draft.origin.file, line: draft.origin.line + line - 1, inDocument: true } : null;
    if (textOf(textValue(key)) === undefined) result.rest = OPEN;
    else
      result.members.set(
        key,
        member(() => toValue(inner, `${path}\0${key}`, draft, lines), place),
      );
  }
  return result;
}
