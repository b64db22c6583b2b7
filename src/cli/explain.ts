import { Command } from "commander";
import { STDOUT, writeTo } from "../io/stdio.js";
import { explain } from "../report/explain.js";
import { loadSettings } from "./load.js";
import { CONFIG_HELP } from "./options.js";

export function explainCommand(): Command {
  return new Command("explain")
    .description("describe the key of a label, an annotation or a tag, or a rule; with no argument, list the rules")
    .argument("[key|rule]")
    .option("--config <file>", CONFIG_HELP)
    .action(async (name: string | undefined, options: { config?: string }) => {
      writeTo(STDOUT, explain(name, (await loadSettings(options)).catalog));
    });
}
