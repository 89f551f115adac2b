import { Command, CommanderError } from "commander";
import packageJson from "@/package.json";
import { addApply } from "./apply";
import { addBackup, addRestore } from "./backup";
import { addConnect } from "./connect";
import { addExport } from "./export";
import { asFailure, EXIT, EXIT_HELP } from "./failure";
import { addFit } from "./fit";
import { examples } from "./flags";
import { addGet } from "./get";
import { addImport } from "./import";
import { addJoin } from "./join";
import { note } from "./output";
import { printableLines } from "./printable";
import { addServe } from "./serve";

export function createProgram(): Command {
  const program = new Command("apportion")
    .description(packageJson.description)
    .version(packageJson.version)
    .exitOverride()
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ outputError: (text, write) => write(printableLines(text)) })
    .addHelpText(
      "after",
      examples(
        "apportion serve",
        "apportion import --cluster prod --nodes nodes.csv --workloads jobs.csv",
        "apportion get workloads --cluster prod --pending",
        "apportion help apply",
      ),
    )
    .addHelpText("after", `\n${EXIT_HELP}`);
  for (const add of [
    addServe,
    addImport,
    addConnect,
    addJoin,
    addApply,
    addFit,
    addGet,
    addExport,
    addBackup,
    addRestore,
  ]) {
    add(program);
  }
  return program;
}

/** Gives the exit code. A server goes on running after it. */
export async function run(args: readonly string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    // Commander has already printed its help or its complaint.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;
    const { lines, exitCode } = asFailure(error);
    note(lines);
    return exitCode;
  }
}
