import { either, OPEN } from "../hcl/value.js";
import { mergeDeeply } from "./terragrunt.js";
import { isSame, type VariableFiles, type VariableReader } from "./variables.js";

// The ways to decide a root variable. Those that can convict a change take nothing on trust; the others presume.

/** The value that the plan was made with, from the file or the default that has it if there is one. */
export function asPlanned(files: VariableFiles): VariableReader {
  return (variable) => {
    const { fallback } = variable;
    const planned = files.planned(variable);
    const written = [...(planned ? files.matching(variable) : files.settingsOf(variable)).values()].at(-1);
    return written ?? (fallback && (!planned || isSame(fallback, planned)) ? fallback : (planned ?? OPEN));
  };
}

/** Everything that any file gives it today, beside the planned value: for any workspace, and since the plan too. */
export function asAnywhere(files: VariableFiles): VariableReader {
  return (variable) => {
    const settings = [...files.settingsOf(variable).values()];
    const all = [files.planned(variable), ...(settings.length > 0 ? settings : [variable.fallback])];
    const known = all.filter((value) => value !== undefined);
    return known.length > 0 ? known.reduce(mergeDeeply) : OPEN;
  };
}

/** Known only if a file gives the planned value. A default is not enough, as `TF_VAR_` may have set it last time. */
export function asCommitted(files: VariableFiles): VariableReader {
  return (variable) => [...files.matching(variable).values()].at(-1) ?? OPEN;
}

/** What it was at the base, by the files that give the planned value today and those that have stopped setting it. */
export function asAtBase(base: VariableFiles, today: VariableFiles, presumes: boolean): VariableReader {
  return (variable) => {
    const [past, now, matching] = [base.settingsOf(variable), today.settingsOf(variable), today.matching(variable)];
    const unset = presumes ? (variable.fallback ?? OPEN) : OPEN;
    const values = [
      ...[...matching.keys()].map((file) => past.get(file) ?? unset),
      ...[...past].filter(([file]) => !now.has(file)).map(([, value]) => value),
    ];
    if (matching.size === 0) values.push(presumes && now.size > 0 ? (today.planned(variable) ?? unset) : unset);
    return values.reduce(either);
  };
}
