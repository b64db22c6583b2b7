import type { KeyChange } from "../changes/key-change.js";
import { mapKindOf } from "../families/plain/key-maps.js";
import { memoize } from "../model/collections.js";
import type { Configuration, ProviderBlock } from "../model/configuration.js";
import { member, type Path } from "../model/json.js";

/** `unreadable`: the setting is built from locals or functions, which the plan does not show. */
export type IgnoreMatch = "matches" | "no-match" | "unreadable";

export function ignoreSettingFor(path: Path): string {
  return `ignore_${mapKindOf(path)}s`;
}

/** A Go regular expression for one key and no other. */
export function exactPattern(key: string): string {
  return `^${key.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")}$`;
}

/** Tells whether the kubernetes provider's `ignore_labels` or `ignore_annotations` covers a changed key. */
export async function readIgnoreSettings(
  configuration: Configuration,
  changes: readonly KeyChange[],
): Promise<(change: KeyChange) => IgnoreMatch> {
  const settings = new Map<KeyChange, unknown>();
  for (const change of changes) {
    if (!change.resource.type.startsWith("kubernetes_")) continue;
    const block: ProviderBlock | null = configuration.providerOf(change.resource.address);
    const expression = member(block?.expressions, ignoreSettingFor(change.path));
    if (block && expression !== undefined) settings.set(change, configuration.knownValue(expression, block.modules));
  }
  if (settings.size === 0) return () => "no-match";
  const patterns = [...new Set(settings.values())].flat().filter((pattern) => typeof pattern === "string");
  const matcherOf = await goMatchers(patterns);
  return (change) => {
    const setting = settings.get(change);
    if (!settings.has(change) || setting === null) return "no-match";
    if (!Array.isArray(setting)) return "unreadable";
    const matches = setting.some((pattern) => typeof pattern === "string" && matcherOf(pattern)(change.key));
    return matches ? "matches" : "no-match";
  };
}

// Text, dots, one `.*` at either end, and anchors: what most people write, and read alike by Go and JavaScript.
const PLAIN_PATTERN = /^\^?(?:\.\*)?(?:[\w/.-]|\\[./-])*(?:\.\*)?\$?$/;

async function goMatchers(patterns: readonly string[]): Promise<(pattern: string) => (key: string) => boolean> {
  // RegExp misreads \A and (?i) and can take exponential time, but RE2 takes longer to load than a whole check.
  const re2 = patterns.every((pattern) => PLAIN_PATTERN.test(pattern)) ? null : (await import("re2js")).RE2JS;
  return memoize((pattern) => {
    try {
      const expression = re2 ? re2.compile(pattern) : new RegExp(pattern.replace(/^\^?\.\*|(?<!\\)\.\*\$?$/g, ""));
      return (key) => expression.test(key);
    } catch {
      // The provider treats an invalid pattern the same way.
      return () => false;
    }
  });
}
