import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { memoize } from "../model/collections.js";

interface Folder {
  /** Absolute, and past any link. */
  realPath: string;
  names: string[];
}

// A run over hundreds of plans asks about each folder several times.
const folders = new Map<string, Folder>();

/** A folder that is missing or cannot be read has no names. */
export function folderAt(path: string): Folder {
  return folders.get(path) ?? rememberFolder(path, readFolder(path));
}

export function rememberFolder(path: string, folder: Folder): Folder {
  folders.set(path, folder).set(folder.realPath, folder);
  return folder;
}

function readFolder(path: string): Folder {
  try {
    // A thrown error costs ten times this look, and many of the paths that are tried do not exist.
    if (existsSync(path)) return { realPath: realpathSync.native(path), names: readdirSync(path) };
  } catch {}
  return { realPath: resolve(path), names: [] };
}

export function absolute(folder: string): string {
  return folderAt(folder).realPath;
}

/** A file's absolute path, through links to folders but not through a link to the file itself. */
export const placeOfFile = memoize((file: string): string => join(absolute(dirname(file)), basename(file)));
