import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Base, Commit } from "../evidence/base.js";
import { append, cached, lazy, memoize } from "../model/collections.js";
import { TfchurnError } from "../model/errors.js";
import { MAX_BYTES } from "../model/limits.js";
import type { SourceFiles } from "../source/files.js";
import { shorten } from "../text/words.js";
import { attempt } from "./faults.js";
import { MAX_SOURCE_BYTES, sourceFiles } from "./files.js";

interface TreeEntry {
  mode: string;
  object: string;
  size: number;
}

const [LINK, SUBMODULE] = ["120000", "160000"];
const MOST_COMMITS = 500;
const EXTENSIONS = ["tf", "tofu", "tfvars", "hcl", "json", "yaml", "yml", "tpl", "tftpl", "tmpl"];
const FETCH_ADVICE = "In a shallow clone, fetch it first: git fetch --depth=1 origin COMMIT";

/** Reads each repository at the named commit. Without a name it reads HEAD, and takes a failure for no evidence. */
export function gitBase(ref: string | undefined): Base {
  const read = (repository: string): Commit => readCommit(repository, ref ?? "HEAD");
  return {
    given: ref !== undefined,
    commitOf: memoize((repository) => (ref === undefined ? attempt(() => read(repository)) : read(repository))),
  };
}

/** Four processes, however many stacks there are. What has not changed since the commit is read from the checkout. */
function readCommit(repository: string, ref: string): Commit {
  const refuse = (cause: string): TfchurnError => new TfchurnError("invalid-base", `--base ${ref}: ${cause}`);
  const git = (parameters: string[], input = ""): Buffer => {
    // The checkout's own configuration must not start programs, and nothing may write to its index.
    const flags = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
    const { error, status, stdout, stderr } = spawnSync("git", [...flags, ...parameters], {
      cwd: repository,
      input,
      maxBuffer: MAX_BYTES,
    });
    if (status === 0) return stdout;
    if ((error as NodeJS.ErrnoException)?.code === "ENOENT")
      throw refuse("git was not found on PATH. Install it, or leave out --base.");
    const complaint = stderr.toString().match(/^(?:fatal|error): (.*)/m)?.[1];
    if (!complaint && !error) throw refuse(`The repository has no such commit. ${FETCH_ADVICE}.`);
    throw refuse(
      `git could not read ${repository} (${shorten(complaint ?? "too much output", 200)}). Name the root module with --dir, or leave out --base.`,
    );
  };
  const commit = git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`])
    .toString()
    .trim();
  const entries = new Map<string, TreeEntry>();
  for (const line of git(["ls-tree", "-r", "-l", "-z", commit]).toString().split("\0")) {
    const [, mode = "", object = "", size, path] = line.match(/^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s) ?? [];
    if (path) entries.set(join(repository, path), { mode, object, size: Number(size) });
  }
  const changed = git(["diff-index", "--name-only", "--relative", "-z", commit, "--"])
    .toString()
    .split("\0")
    .map((path) => join(repository, path));
  const wanted = changed.filter((path) => {
    const { mode = SUBMODULE, size = 0 } = entries.get(path) ?? {};
    return (
      mode === LINK ||
      (mode !== SUBMODULE && size <= MAX_SOURCE_BYTES && EXTENSIONS.some((each) => path.endsWith(`.${each}`)))
    );
  });
  const blobs = blobsIn(git(["cat-file", "--batch"], wanted.map((path) => `${entries.get(path)?.object}\n`).join("")));
  const texts = new Map<string, string | null>(changed.map((path) => [path, null]));
  for (const [index, path] of wanted.entries()) texts.set(path, blobs[index] ?? null);

  const deleted = lazy(() => {
    const format = [
      "--format=",
      "--patch",
      "--unified=0",
      "--no-renames",
      "--no-ext-diff",
      "--no-textconv",
      "--no-color",
      "--no-prefix",
      "--relative",
      "--no-show-signature",
    ];
    const patterns = EXTENSIONS.map((each) => (each === "json" ? "*.tfvars.json" : `*.${each}`));
    return deletionsIn(
      git(["log", `--max-count=${MOST_COMMITS}`, "--diff-filter=MD", ...format, commit, "--", ...patterns]).toString(),
      repository,
    );
  });
  return {
    files: filesAt(entries, texts),
    linesDeletedIn: (folder) => deleted().get(sourceFiles.realPath(folder))?.join("\n") ?? "",
  };
}

/** `changed` has the commit's text of each path that differs in the checkout, or null if that was not read. */
function filesAt(entries: ReadonlyMap<string, TreeEntry>, changed: ReadonlyMap<string, string | null>): SourceFiles {
  const folders = new Map<string, Set<string>>();
  for (let path of entries.keys()) {
    for (let isNew = true; isNew && path !== dirname(path); path = dirname(path)) {
      isNew = !folders.has(dirname(path));
      cached(folders, dirname(path), () => new Set()).add(basename(path));
    }
  }
  /** The path past the commit's own links. `inCheckout`: git does not hold it, and the checkout has it as it was. */
  const resolved = (path: string, hops = 0): { path: string; inCheckout: boolean } => {
    if (path === dirname(path) || hops > 40) return { path, inCheckout: false };
    const parent = resolved(dirname(path), hops);
    const own = join(parent.path, basename(path));
    const { mode } = entries.get(own) ?? {};
    const target = mode === LINK && (changed.has(own) ? changed.get(own) : attempt(() => readlinkSync(own)));
    if (target) return resolved(resolve(parent.path, target), hops + 1);
    return {
      path: own,
      inCheckout: parent.inCheckout || basename(own) === ".terraform" || (mode === SUBMODULE && !changed.has(own)),
    };
  };
  return {
    realPath: (given) => resolved(given).path,
    list(given) {
      const { path, inCheckout } = resolved(given);
      return inCheckout ? sourceFiles.list(path) : [...(folders.get(path) ?? [])];
    },
    read(given) {
      const { path, inCheckout } = resolved(given);
      if (changed.has(path)) return changed.get(path) ?? null;
      return inCheckout || entries.has(path) ? sourceFiles.read(path) : null;
    },
  };
}

function blobsIn(output: Buffer): (string | null)[] {
  const blobs: (string | null)[] = [];
  for (let start = 0; start < output.length; ) {
    const body = output.indexOf("\n", start) + 1;
    const size = Number(output.toString("utf8", start, body).split(" ")[2]);
    blobs.push(Number.isNaN(size) ? null : output.toString("utf8", body, body + size));
    start = Number.isNaN(size) ? body : body + size + 1;
  }
  return blobs;
}

function deletionsIn(log: string, repository: string): Map<string, string[]> {
  const byFolder = new Map<string, string[]>();
  for (const patch of log.split(/^diff --git /m)) {
    const [header = "", ...hunks] = patch.split(/^@@/m);
    const file = header.match(/^--- "?(.*)/m)?.[1];
    const lines = hunks.flatMap((hunk) => hunk.match(/(?<=^-).*/gm) ?? []);
    if (file) append(byFolder, dirname(join(repository, file)), lines.join("\n"));
  }
  return byFolder;
}
