import { compareText, unique } from "../model/collections.js";
import { decodeDocument, decodeDocuments } from "./documents.js";
import { type HclFunction, PURE_FUNCTIONS } from "./pure-functions.js";
import type { Mapping, Member, Value } from "./value.js";
import {
  anyMemberOf,
  draftOf,
  either,
  FAILS,
  fromDraft,
  hasKnownKeys,
  isNull,
  list,
  mapping,
  member,
  NULL,
  OPEN,
  scalar,
  stepInto,
  textOf,
  unknownFrom,
  unknownIn,
} from "./value.js";

export function merge(parameters: readonly Value[]): Mapping {
  const result = mapping([]);
  for (const parameter of parameters.filter((each) => !isNull(each))) {
    const { members, rest } = parameter.kind === "map" ? parameter : mapping([], unknownFrom(parameter));
    // A map with keys out of sight may override any value so far.
    for (const [key, earlier] of rest ? result.members : []) {
      result.members.set(
        key,
        member(() => either(earlier.value(), OPEN), earlier.place, earlier.certain),
      );
    }
    for (const [key, later] of members) {
      const earlier = later.certain ? undefined : result.members.get(key);
      const both = earlier && member(() => either(earlier.value(), later.value()), earlier.place, earlier.certain);
      result.members.set(key, both ?? later);
    }
    result.rest ??= rest;
  }
  return result;
}

export function concat(parameters: readonly Value[]): Value {
  const lists = parameters.filter((parameter) => parameter.kind === "list");
  return lists.length === parameters.length ? list(lists.flatMap(({ items }) => items)) : unknownFrom(...parameters);
}

export function toSet(value: Value): Value {
  if (value.kind !== "list") return value;
  const texts = value.items.map(textOf).filter((text) => text !== undefined);
  if (texts.length < value.items.length) return { ...value, isSet: true };
  return {
    kind: "list",
    isSet: true,
    items: unique(texts)
      .sort(compareText)
      .map((text) => scalar(text)),
  };
}

function flatten(value: Value): Value {
  if (value.kind !== "list") return unknownFrom(value);
  return concat(
    value.items.map((item) => (item.kind === "map" || item.kind === "scalar" ? list([item]) : flatten(item))),
  );
}

// Terraform works out a map's values at once, so one that fails takes the map with it.
function fails(value: Value): boolean {
  const parts = value.kind === "map" ? [...value.members.values()].map((each) => each.value()) : [value];
  return parts.some((part) => part.kind === "unknown" && part.fails);
}

/** The first parameter that is not passed over. One that may or may not be leaves the choice open. */
function firstOf(isPassedOver: (value: Value) => boolean): HclFunction {
  return (parameters) =>
    parameters.reduceRight((later: Value, value) => {
      if (isPassedOver(value)) return later;
      const inDoubt = value.kind === "unknown" || (value.kind === "map" && value.mayBeNull);
      return inDoubt && later !== FAILS ? either(value, later) : value;
    }, FAILS);
}

function lookup([map = OPEN, key = OPEN, fallback = FAILS]: readonly Value[]): Value {
  const name = textOf(key);
  if (name === undefined || map.kind !== "map")
    return fallback === FAILS ? anyMemberOf(map) : either(anyMemberOf(map), fallback);
  const found = map.members.get(name);
  if (found?.certain) return found.value();
  const present = found?.value() ?? map.rest;
  return present ? either(map.rest ? either(present, map.rest) : present, fallback) : fallback;
}

function withKnownKeys(read: (members: [string, Member][]) => Value): HclFunction {
  return ([map = OPEN]) =>
    map.kind === "map" && hasKnownKeys(map)
      ? read([...map.members].sort(([a], [b]) => compareText(a, b)))
      : unknownFrom(map);
}

function zipmap([keys = OPEN, values = OPEN]: readonly Value[]): Value {
  if (keys.kind !== "list" || unknownIn(keys)) return unknownFrom(keys);
  return mapping(keys.items.map((key, index) => [textOf(key) ?? "", member(() => stepInto(values, index))]));
}

function length([value = OPEN]: readonly Value[]): Value {
  if (value.kind === "list") return value.isSet && unknownIn(value) ? OPEN : scalar(value.items.length);
  if (value.kind === "map") return hasKnownKeys(value) ? scalar(value.members.size) : OPEN;
  return value.kind === "scalar" ? scalar([...String(value.value)].length) : unknownFrom(value);
}

/** Cuts a text into pieces, each of which remembers the line that it starts on. */
function cut(value: Value | undefined, piecesOf: (text: string) => string[]): Value {
  const draft = draftOf(value);
  if (!draft) return unknownFrom(value ?? OPEN);
  let [offset, line] = [0, draft.origin?.line ?? 1];
  const pieces = piecesOf(draft.text).map((text) => {
    const start = draft.text.indexOf(text, offset);
    line += draft.text.slice(offset, start).split("\n").length - 1;
    const piece = fromDraft({ ...draft, text, origin: draft.origin && { ...draft.origin, line } });
    line += text.split("\n").length - 1;
    offset = start + text.length;
    return piece;
  });
  return list(pieces);
}

function split([separator, text]: readonly Value[]): Value {
  const at = textOf(separator);
  return at === undefined ? OPEN : cut(text, (whole) => whole.split(at));
}

const same: HclFunction = ([value = OPEN]) => value;
const encode: HclFunction = ([value = OPEN]) => ({ ...(unknownIn(value) ?? OPEN), encodes: value });
const decode: HclFunction = ([text = OPEN]) => decodeDocument(text);

/** Terraform's functions that pass collections on, and so can keep track of keys even where values are unknown. */
export const FUNCTIONS: ReadonlyMap<string, HclFunction> = new Map([
  ...PURE_FUNCTIONS,
  ...Object.entries<HclFunction>({
    merge,
    concat,
    lookup,
    zipmap,
    length,
    split,
    tomap: same,
    sensitive: same,
    nonsensitive: same,
    tolist: ([value = OPEN]) => (value.kind === "list" ? list(value.items) : value),
    toset: ([value = OPEN]) => toSet(value),
    flatten: ([value = OPEN]) => flatten(value),
    try: firstOf(fails),
    can: ([value = OPEN]) => (fails(value) ? scalar(false) : unknownIn(value) ? OPEN : scalar(true)),
    coalesce: firstOf((value) => isNull(value) || textOf(value) === ""),
    keys: withKnownKeys((members) => list(members.map(([key]) => scalar(key)))),
    values: withKnownKeys((members) => list(members.map(([, each]) => each.value()))),
    one: ([value = OPEN]) => (value.kind === "list" ? (value.items[0] ?? NULL) : unknownFrom(value)),
    element: ([value = OPEN, index]) =>
      value.kind === "list" && textOf(index) ? stepInto(value, Number(textOf(index)) % value.items.length) : OPEN,
    trimspace: ([text]) =>
      stepInto(
        cut(text, (whole) => [whole.trim()]),
        0,
      ),
    yamlencode: encode,
    jsonencode: encode,
    yamldecode: decode,
    jsondecode: decode,
    "provider::kubernetes::manifest_decode": decode,
    "provider::kubernetes::manifest_decode_multi": ([text = OPEN]) => decodeDocuments(text),
  }),
]);
