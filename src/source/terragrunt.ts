import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { Node } from "web-tree-sitter";
import { isLocalSource } from "../plan/configuration.js";
import { type SourceFiles, TERRAGRUNT_FILE, type Workspace } from "./files.js";
import type { ParseHcl } from "./parser.js";
import {
  attributeOf,
  blocksOf,
  callOf,
  expressionOf,
  headerOf,
  itemsOf,
  lineOf,
  partsOf,
  stringOf,
  traversalOf,
  unescaped,
  unwrap,
} from "./syntax.js";

export interface TerragruntUnit {
  /** The folder of a local `terraform.source`. Terragrunt plans a copy of it, which is of no use to a reader. */
  sourceFolder: string | null;
  /** The place to point at when the source is remote or cannot be worked out. */
  file: string;
  line: number;
}

interface UnitFile extends Workspace {
  files: SourceFiles;
  path: string;
  tree: Node;
}

const MOST_LOCAL_DEPTH = 8;

export function readUnit(workspace: Workspace, files: SourceFiles, parse: ParseHcl): TerragruntUnit | null {
  const open = (path: string | undefined): UnitFile[] => {
    const text = path === undefined ? null : files.read(resolve(workspace.root, path));
    return path && text !== null
      ? [{ ...workspace, files, path: resolve(workspace.root, path), tree: parse(text) }]
      : [];
  };
  const [own] = open(TERRAGRUNT_FILE);
  if (!own) return null;
  const includes = itemsOf(own.tree, "block").filter((block) => /^include(?:\.|$)/.test(headerOf(block)));
  const included = includes.flatMap((block) => open(evaluateText(expressionOf(attributeOf(block, "path")), own)));
  for (const file of [own, ...included.toReversed()]) {
    const [attribute] = blocksOf(file.tree, "terraform").flatMap((block) => attributeOf(block, "source") ?? []);
    if (!attribute) continue;
    const source = evaluateText(expressionOf(attribute), file);
    const local = source !== undefined && (isLocalSource(source) || isAbsolute(source));
    const line = file === own ? lineOf(attribute) : 1;
    return { sourceFolder: local ? resolve(workspace.root, source) : null, file: own.path, line };
  }
  return null;
}

/** Strings, locals and the functions that a local source is usually built from. Anything else is undefined. */
export function evaluateText(expression: Node | undefined, file: UnitFile, depth = 0): string | undefined {
  if (!expression || depth > MOST_LOCAL_DEPTH) return undefined;
  const node = unwrap(expression);
  if (node.type === "quoted_template") {
    const pieces = partsOf(node)
      .slice(1, -1)
      .map((part) =>
        part.type === "template_literal" ? unescaped(part.text) : evaluateText(expressionOf(part), file, depth + 1),
      );
    return pieces.includes(undefined) ? undefined : pieces.join("");
  }
  const call = callOf(node);
  if (call) return callFunction(call.name, evaluateText(call.parameters[0], file, depth + 1), file);
  const [scope, name, further] = traversalOf(node) ?? [];
  if (scope !== "local" || further !== undefined) return stringOf(node);
  const [local] = blocksOf(file.tree, "locals").flatMap((block) => attributeOf(block, String(name)) ?? []);
  return evaluateText(expressionOf(local), file, depth + 1);
}

function callFunction(name: string, argument: string | undefined, file: UnitFile): string | undefined {
  const { root, repository, files } = file;
  const isIncluded = dirname(file.path) !== root;
  switch (name) {
    case "get_terragrunt_dir":
      return root;
    case "get_repo_root":
      return repository;
    case "get_path_to_repo_root":
      return relative(root, repository) || ".";
    case "get_parent_terragrunt_dir":
      return isIncluded ? dirname(file.path) : undefined;
    case "path_relative_from_include":
      return isIncluded ? relative(root, dirname(file.path)) : undefined;
    case "path_relative_to_include":
      return isIncluded ? relative(dirname(file.path), root) : undefined;
    case "dirname":
      return argument && dirname(argument);
    case "find_in_parent_folders":
      return findAbove(root, argument ?? TERRAGRUNT_FILE, files);
    default:
      return undefined;
  }
}

function findAbove(folder: string, name: string, files: SourceFiles): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  const candidate = join(parent, name);
  const exists = files.read(candidate) !== null || files.list(candidate).length > 0;
  return exists ? candidate : findAbove(parent, name, files);
}
