import { attributeOf, expressionOf, referenceOf } from "../hcl/syntax.js";
import { groupBy, memoize } from "../model/collections.js";
import { parseAddress } from "../model/index.js";
import type { Sources } from "./sources.js";

const MOST_MOVES = 20;

/** Gives the addresses that a resource had, by the `moved` blocks of its modules. They stay after the move is applied. */
export function moveHistory(sources: Sources): (address: string) => string[] {
  const movesIn = memoize((module: string): Map<string | undefined, (string | undefined)[][]> => {
    const files = sources.filesOf(module ? module.split(".") : []).filter(({ text }) => text.includes("moved"));
    const moves = files
      .flatMap((file) => file.blocks("moved"))
      .map((block) => ["from", "to"].map((name) => referenceOf(expressionOf(attributeOf(block, name)) ?? block)));
    return groupBy(moves, ([, to]) => to);
  });
  const stepsBack = (address: string): string[] => {
    const { modules, scopes } = parseAddress(address);
    return scopes.flatMap((scope, depth) => {
      const relative = address.slice(scope.length);
      return [...relative.matchAll(/(?=[.[])|$/g)].flatMap(({ index }) => {
        const moves = movesIn(modules.slice(0, depth).join(".")).get(relative.slice(0, index)) ?? [];
        return moves.flatMap(([from]) => (from ? scope + from + relative.slice(index) : []));
      });
    });
  };
  return (address) => {
    const all = new Set([address]);
    for (const each of all) for (const former of all.size > MOST_MOVES ? [] : stepsBack(each)) all.add(former);
    return [...all].slice(1);
  };
}
