import type { Report } from "../model/index.js";
import { printableJson } from "../text/escape.js";
import { githubReport } from "./github.js";
import { gitlabReport } from "./gitlab.js";
import { junitReport } from "./junit.js";
import { markdownReport } from "./markdown.js";
import { codeScanningReport, sarifReport } from "./sarif.js";
import { textReport } from "./text.js";
import type { View } from "./view.js";

export type FormatName = "text" | "json" | "markdown" | "github" | "sarif" | "code-scanning" | "gitlab" | "junit";

export const FORMATS: Record<FormatName, (report: Report, view: View) => string> = {
  text: textReport,
  json: printableJson,
  markdown: markdownReport,
  github: githubReport,
  sarif: sarifReport,
  "code-scanning": codeScanningReport,
  gitlab: gitlabReport,
  junit: junitReport,
};

export function isFormatName(name: string): name is FormatName {
  return Object.hasOwn(FORMATS, name);
}
