import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../model/collections.js";
import { TOOL_CACHES } from "../source/files.js";
import { kindOfPath } from "./files.js";
import { absolute, rememberFolder } from "./folders.js";

const SKIPPED_FOLDERS: ReadonlySet<string> = new Set([...TOOL_CACHES, ".git", "node_modules"]);

/** The JSON files in and below a folder, in a stable order. A folder that cannot be listed stands for itself. */
export function jsonFilesIn(folder: string, realPath = absolute(folder), visited = new Set<string>()): string[] {
  if (visited.has(realPath)) return [];
  visited.add(realPath);
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    rememberFolder(folder, { realPath, names: entries.map(({ name }) => name) });
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (SKIPPED_FOLDERS.has(entry.name)) return [];
      if (entry.isDirectory()) return jsonFilesIn(path, join(realPath, entry.name), visited);
      if (entry.isSymbolicLink() && kindOfPath(path) === "folder") return jsonFilesIn(path, absolute(path), visited);
      return /\.json$/i.test(entry.name) && !entry.name.startsWith(".tfchurn") ? path : [];
    });
  } catch {
    return [folder];
  }
}
