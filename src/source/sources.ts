import { join, resolve } from "node:path";
import { loadParser } from "../hcl/parser.js";
import type { SourceFile } from "../hcl/source-file.js";
import { lazy, memoize } from "../model/collections.js";
import { isLocalSource, listAt, type Plan, parseAddress, parseOrUndefined, textAt } from "../model/index.js";
import { isOverrideFile, isTerraformFile, type SourceFiles, TERRAGRUNT_FILE, type Workspace } from "./files.js";
import { originalOf } from "./generated.js";
import { readUnit, type TerragruntUnit } from "./terragrunt.js";
import { Tree } from "./tree.js";

/** The file that declares a resource. */
export interface Declaration {
  file: SourceFile;
  header: string;
  /** An override file sets some of its arguments. */
  overridden: boolean;
}

/** The configuration files behind one plan. */
export class Sources {
  constructor(
    readonly plan: Plan,
    readonly workspace: Workspace,
    readonly tree: Tree,
  ) {}

  private readonly readUnit = lazy(() => readUnit(this.workspace, this.tree));

  get unit(): TerragruntUnit | null {
    return this.readUnit();
  }

  /** Null if the root module has no files, in which case the parser is not loaded. */
  static async open(plan: Plan, workspace: Workspace, files: SourceFiles): Promise<Sources | null> {
    if (!holdsModule(files.list(workspace.root))) return null;
    return new Sources(plan, workspace, new Tree(files, await loadParser()));
  }

  declarationOf(address: string): Declaration | null {
    const { modules, block } = parseAddress(address);
    const header = `resource.${block}`;
    const candidates = this.mentioning(`${modules.join(".")}\0${block.split(".")[0]}`);
    const declaring = candidates.filter((file) => file.declares(header));
    const file = declaring.find(({ path }) => !isOverrideFile(path));
    return file ? { file, header, overridden: declaring.length > 1 } : null;
  }

  filesOf(modules: readonly string[]): SourceFile[] {
    return this.foldersOf(modules).flatMap(this.filesIn);
  }

  // Only files that mention a resource's type are parsed for it.
  private readonly mentioning = memoize((moduleAndType: string): SourceFile[] => {
    const [module, type = ""] = moduleAndType.split("\0");
    return this.filesOf(module ? module.split(".") : []).filter(({ text }) => text.includes(type));
  });

  foldersOf(modules: readonly string[]): string[] {
    // Terragrunt lays the unit's own files over those of its source.
    if (modules.length === 0)
      return this.unit?.sourceFolder ? [this.workspace.root, this.unit.sourceFolder] : [this.workspace.root];
    const source = this.plan.configuration.moduleSource(modules);
    if (source !== undefined && isLocalSource(source)) {
      return this.foldersOf(modules.slice(0, -1)).map((parent) => this.tree.files.realPath(resolve(parent, source)));
    }
    const installed = this.installedModules().get(modules.join("."));
    return installed === undefined ? [] : [resolve(this.workspace.root, installed)];
  }

  private readonly installedModules = lazy((): Map<string | undefined, string | undefined> => {
    const text = this.tree.files.read(join(this.workspace.root, ".terraform/modules/modules.json"));
    const entries = listAt(parseOrUndefined(text ?? ""), ["Modules"]);
    return new Map(entries.map((entry) => [textAt(entry, ["Key"]), textAt(entry, ["Dir"])]));
  });

  private readonly filesIn = memoize((folder: string): SourceFile[] => {
    const names = this.tree.files.list(folder).filter(isTerraformFile).sort();
    return names.flatMap((name) => {
      const file = this.isShadowed(name, names) ? null : this.tree.open(join(folder, name));
      return file ? originalOf(file, this.workspace.repository, this.tree) : [];
    });
  });

  // OpenTofu reads x.tofu instead of x.tf, and Terraform never reads x.tofu.
  private isShadowed(name: string, names: readonly string[]): boolean {
    const [loser, winner] = this.madeByOpenTofu() ? [".tf", ".tofu"] : [".tofu", ".tf"];
    const twin = name.replace(new RegExp(`\\${loser}(?=(?:\\.json)?$)`), winner);
    return twin !== name && names.includes(twin);
  }

  private readonly madeByOpenTofu = lazy(() =>
    this.plan.resources.some(({ providerName }) => providerName.includes("opentofu")),
  );
}

export function holdsModule(names: readonly string[]): boolean {
  return names.some((name) => name === TERRAGRUNT_FILE || isTerraformFile(name));
}
