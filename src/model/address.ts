const INSTANCE_KEY = /\[(?:"(?:\\.|[^"\\])*"|[^\]"]*)\]/gs;
const MODULE_STEP = new RegExp(`module\\.([^.[]+)(?:${INSTANCE_KEY.source})?\\.`, "ys");

export interface Address {
  /** The module calls from the root down. */
  modules: string[];
  /** The module instances from the root down, each with a final dot: "", `module.a["x"].`, … */
  scopes: string[];
  /** Within its module and without an instance key: `type.name` or `data.type.name`. */
  block: string;
}

/** The address of the block that declares an instance. */
export function withoutInstanceKeys(address: string): string {
  return address.replace(INSTANCE_KEY, "");
}

export function parseAddress(address: string): Address {
  const modules: string[] = [];
  const scopes = [""];
  let end = 0;
  MODULE_STEP.lastIndex = 0;
  for (let step = MODULE_STEP.exec(address); step; step = MODULE_STEP.exec(address)) {
    end = MODULE_STEP.lastIndex;
    modules.push(step[1] ?? "");
    scopes.push(address.slice(0, end));
  }
  return { modules, scopes, block: withoutInstanceKeys(address.slice(end)) };
}

export function modulePrefix(modules: readonly string[]): string {
  return modules.map((name) => `module.${name}.`).join("");
}

/** The key of the last instance in an address or a scope, as it is written there: `"a"`, `0`, or undefined for none. */
export function lastInstanceKey(address: string): string | undefined {
  const last = [...address.matchAll(INSTANCE_KEY)].at(-1);
  const isAtEnd = last && /^\.?$/.test(address.slice(last.index + last[0].length));
  return isAtEnd ? last[0].slice(1, -1) : undefined;
}
