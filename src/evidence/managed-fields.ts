import { unique } from "../model/collections.js";
import { at, isRecord, type LiveKey, listAt, member, type Path, textAt } from "../model/index.js";

/** Every field manager that owns the key at `path` in a live object. */
export function ownersOf(object: unknown, path: Path): Omit<LiveKey, "value"> {
  const claims = listAt(object, ["metadata", "managedFields"]).flatMap((entry) => {
    const claim = claimOn(member(entry, "fieldsV1"), object, path);
    return claim ? [{ claim, manager: textAt(entry, ["manager"]) ?? "unknown" }] : [];
  });
  return {
    tracked: listAt(object, ["metadata", "managedFields"]).length > 0,
    managers: unique(claims.map(({ manager }) => manager)).sort(),
    ofWholeList: claims.some(({ claim }) => claim === "list"),
  };
}

function claimOn(fieldSet: unknown, object: unknown, path: Path): "key" | "list" | null {
  let fields = fieldSet;
  for (const [depth, step] of path.entries()) {
    if (!isRecord(fields)) return null;
    if (typeof step === "string") {
      fields = member(fields, `f:${step}`);
      continue;
    }
    const names = Object.keys(fields);
    if (names.length === 0) return "list";
    const element = at(object, path.slice(0, depth + 1));
    fields = member(fields, names.find((name) => selects(name, element)) ?? `i:${step}`);
  }
  return fields === undefined ? null : "key";
}

// An element of a keyed list is named by its key fields: k:{"name":"web"}.
function selects(name: string, element: unknown): boolean {
  try {
    const keys: unknown = name.startsWith("k:") && JSON.parse(name.slice(2));
    return isRecord(keys) && Object.entries(keys).every(([field, value]) => member(element, field) === value);
  } catch {
    return false;
  }
}
