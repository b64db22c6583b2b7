import { append, cached, lazy } from "../model/collections.js";
import type { Plan, Resource } from "../model/index.js";
import {
  at,
  isContainer,
  isRecord,
  member,
  modulePrefix,
  parseAddress,
  textsAt,
  withoutInstanceKeys,
} from "../model/index.js";

/** Instances with a planned action, and groups of them. Every dependent of one thing gets the same array. */
export type Pending = readonly (Resource | Pending)[];

/** Where a reference is read: a module, and the instances above it that are known. */
interface Scope {
  modules: readonly string[];
  instances: readonly string[];
}

/** What a reference leads to. */
interface Reach {
  pending: Pending | undefined;
  /** The way met something that the plan's configuration leaves out, such as a local. */
  blind: boolean;
}

const NOTHING: Reach = { pending: undefined, blind: false };

/** Follows references and `depends_on`, through variables and outputs, to what this plan changes. */
export class Dependencies {
  // Thousands of resources may wait for one output with thousands of references, which is followed once.
  private readonly reaches = new Map<unknown, Map<string, Reach>>();

  constructor(private readonly plan: Plan) {}

  /** What one of a resource's expressions waits for. */
  ofExpression(resource: Resource, expression: unknown): Pending[] {
    const { pending, blind } = this.follow(expression, scopeOf(resource));
    return [pending, ...(blind ? this.stored(resource) : [])].filter((each) => each !== undefined);
  }

  /** What any part of a resource waits for. */
  ofResource(resource: Resource): Pending[] {
    const { configuration } = this.plan;
    const home = scopeOf(resource);
    const block = configuration.block(resource.address);
    const reaches = [this.follow(member(block, "expressions"), home), this.follow(member(block, "depends_on"), home)];
    for (let scope = home; scope.modules.length > 0; scope = parentOf(scope)) {
      reaches.push(this.follow(member(configuration.moduleCall(scope.modules), "depends_on"), parentOf(scope)));
    }
    // Dynamic blocks and replace_triggered_by are missing from the plan's configuration.
    return [...reaches.map(({ pending }) => pending), ...this.stored(resource)].filter((each) => each !== undefined);
  }

  /** `source` is an expression, or a `depends_on` list. */
  private follow(source: unknown, scope: Scope): Reach {
    const known = cached(this.reaches, source, () => new Map());
    const id = `${scope.instances.at(-1)}\0${scope.modules}`;
    if (!known.has(id)) {
      // A cycle, which Terraform would have refused, ends here.
      known.set(id, NOTHING);
      known.set(id, joined(referencesIn(source).map((reference) => this.followOne(reference, scope))));
    }
    return known.get(id);
  }

  private followOne(reference: string, scope: Scope): Reach {
    const { configuration } = this.plan;
    const [first = "", second = "", third] = withoutInstanceKeys(reference).split(".");
    const reachOf = (target: string): Reach => ({ ...NOTHING, pending: this.pending(scope.instances.at(-1), target) });
    if (first === "local" || first === "each") return { ...NOTHING, blind: true };
    if (first === "var") {
      const argument = scope.modules.length > 0 && at(configuration.moduleCall(scope.modules), ["expressions", second]);
      return this.follow(argument, parentOf(scope));
    }
    if (first !== "module") {
      return reachOf(
        modulePrefix(scope.modules) + (first === "data" ? `data.${second}.${third}` : `${first}.${second}`),
      );
    }
    const modules = [...scope.modules, second];
    const output = third && at(configuration.module(modules), ["outputs", third]);
    return output ? this.follow(output, { ...scope, modules }) : reachOf(modulePrefix(modules));
  }

  private stored(resource: Resource): (Pending | undefined)[] {
    const home = scopeOf(resource);
    return this.plan.storedDependencies(resource.address).map((stored) => {
      const { modules } = parseAddress(stored);
      const shared = modules.findIndex((name, depth) => name !== home.modules[depth]);
      return this.pending(home.instances[shared < 0 ? modules.length : shared], stored);
    });
  }

  private pending(instance: string | undefined, target: string): Pending | undefined {
    return this.index().get(`${instance ?? ""}\0${target}`);
  }

  private readonly index = lazy(() => {
    const index = new Map<string, Resource[]>();
    for (const resource of this.plan.resources) {
      if (resource.action === "no-op" || resource.action === "delete" || resource.action === "forget") continue;
      const { modules, scopes, block } = parseAddress(resource.address);
      const targets = [
        ...modules.map((_, depth) => modulePrefix(modules.slice(0, depth + 1))),
        modulePrefix(modules) + block,
      ];
      for (const scope of scopes) for (const target of targets) append(index, `${scope}\0${target}`, resource);
    }
    return index;
  });
}

function joined(reaches: readonly Reach[]): Reach {
  const groups = reaches.map(({ pending }) => pending).filter((each) => each !== undefined);
  return { pending: groups.length > 1 ? groups : groups[0], blind: reaches.some(({ blind }) => blind) };
}

function scopeOf({ address }: Resource): Scope {
  const { modules, scopes } = parseAddress(address);
  return { modules, instances: scopes };
}

function parentOf({ modules, instances }: Scope): Scope {
  return { modules: modules.slice(0, -1), instances: instances.slice(0, Math.max(modules.length, 1)) };
}

/** Terraform lists each reference with all its prefixes; only the longest says which output of a module is meant. */
function referencesIn(expression: unknown): string[] {
  if (!isContainer(expression) || (isRecord(expression) && "constant_value" in expression)) return [];
  if (Array.isArray(expression) && typeof expression[0] === "string") return textsAt(expression, []);
  if (!Array.isArray(member(expression, "references"))) return Object.values(expression).flatMap(referencesIn);
  const references = textsAt(expression, ["references"]);
  return references.filter((reference, index) => {
    const previous = references[index - 1];
    return !previous?.startsWith(`${reference}.`) && !previous?.startsWith(`${reference}[`);
  });
}
