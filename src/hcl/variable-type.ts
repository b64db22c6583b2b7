import { evaluate, type Scope } from "./evaluate.js";
import { toSet } from "./functions.js";
import type { Node } from "./node.js";
import { callOf, entriesOf, unwrap } from "./syntax.js";
import { either, isNull, type Mapping, type Member, mapping, member, NULL, OPEN, scalar, type Value } from "./value.js";

/** A value as a variable of this type holds it: an object loses other attributes, and gains its optional ones. */
export function converted(value: Value, type: Node | undefined, scope: Scope): Value {
  if (!type || value.kind === "unknown" || isNull(value)) return value;
  if (value.kind === "scalar")
    return unwrap(type).text === "string" ? scalar(String(value.value), value.origin) : value;
  const { name, parameters: [inner] = [] } = callOf(unwrap(type)) ?? {};
  if (value.kind === "list") {
    if (name !== "list" && name !== "set") return value;
    const items: Value = { kind: "list", items: value.items.map((item) => converted(item, inner, scope)) };
    return name === "set" ? toSet(items) : items;
  }
  if (name === "object" && inner) return asObject(value, unwrap(inner), scope);
  const members = [...value.members].map(([key, each]): [string, Member] => [
    key,
    member(() => converted(each.value(), inner, scope), each.place, each.certain),
  ]);
  return name === "map" ? { ...value, members: new Map(members) } : value;
}

function asObject(value: Mapping, attributes: Node, scope: Scope): Value {
  const members = entriesOf(attributes).map(({ key = "", value: declared, node }): [string, Member] => {
    const optional = callOf(unwrap(declared));
    const [type, fallback] = optional?.name === "optional" ? optional.parameters : [declared];
    const given = value.members.get(key);
    const compute = (): Value => {
      const absent = fallback ? evaluate(fallback, scope) : NULL;
      const present = given?.value() ?? (value.rest ? OPEN : NULL);
      const chosen = isNull(present) ? absent : given?.certain ? present : either(present, absent);
      return converted(chosen, type, scope);
    };
    return [key, member(compute, given?.place ?? node.place)];
  });
  return { ...mapping(members), mayBeNull: value.mayBeNull ?? false };
}
