import { TfchurnError } from "../errors.js";
import { isRecord } from "./json.js";

export const SHOW_COMMAND = "terraform show -json plan.out";
export const ZIP_MAGIC = "PK\u0003\u0004";
const BOTH_COMMANDS = `terraform plan -out=plan.out && ${SHOW_COMMAND} | tfchurn`;
const LOG_LINE = /"@module"\s*:\s*"(?:terraform|tofu)\.ui"|"@level"\s*:[^{}]{0,40}"@message"/;
const OWN_MEMBER =
  /[{,]\s*"(?:(?:resource_changes|planned_values|root_module)"\s*:\s*[[{]|(?:terraform_version|encrypted_data)"\s*:\s*"|remote_plan_format"\s*:\s*\d)/;
const LOG_MESSAGE = `It is the log of terraform plan -json or apply -json, which holds no values. Run: ${BOTH_COMMANDS}`;

/** Says what a text that holds no plan is, and how to get a plan instead. */
export function diagnose(text: string): TfchurnError {
  if (text.trim() === "") {
    return new TfchurnError("empty-input", `It is empty. Check that this command succeeded: ${SHOW_COMMAND}`);
  }
  if (text.startsWith(ZIP_MAGIC)) {
    return new TfchurnError("binary-plan", `It is a binary plan. Name the file, or pipe in: ${SHOW_COMMAND}`);
  }
  try {
    return diagnoseJson(JSON.parse(text), text);
  } catch {
    return diagnoseOtherText(text);
  }
}

function diagnoseJson(value: unknown, text: string): TfchurnError {
  if (LOG_LINE.test(text)) return new TfchurnError("not-a-plan", LOG_MESSAGE);
  const fields = isRecord(value) ? value : {};
  const shownState = "format_version" in fields && ("values" in fields || Object.keys(fields).length <= 2);
  if (shownState || "lineage" in fields) {
    const cause = "It is state, not a plan; without a plan file, show prints the state.";
    return new TfchurnError("state-file", `${cause} Run: ${BOTH_COMMANDS}`);
  }
  const cause = "It is JSON, but not a plan, which is an object with resource_changes or planned_values.";
  return new TfchurnError("not-a-plan", `${cause} Run: ${BOTH_COMMANDS}`);
}

function diagnoseOtherText(text: string): TfchurnError {
  if (LOG_LINE.test(text)) return new TfchurnError("plan-log", LOG_MESSAGE);
  if (/will perform the following actions|No changes\.|\d to add, \d+ to change|will be updated in-place/.test(text)) {
    return new TfchurnError("plan-text", `It is a plan as text for people, not JSON. Run: ${BOTH_COMMANDS}`);
  }
  const cause = /"(?:resource_changes|planned_values)"/.test(text)
    ? "It mentions a plan, but not as JSON on a line of its own."
    : "It is not valid JSON.";
  return new TfchurnError("invalid-json", `${cause} Run: ${BOTH_COMMANDS}`);
}

/** Whether a text holds a plan or state, in any form or condition. A report of tfchurn's own never does. */
export function looksLikePlanOrState(text: string): boolean {
  return text.startsWith(ZIP_MAGIC) || OWN_MEMBER.test(text);
}
