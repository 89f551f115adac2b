import type { Command, Option } from "commander";
import { EXIT_HELP } from "@/lib/cli/failure";
import { serverFlags, writeFlags } from "@/lib/cli/flags";
import { createProgram } from "@/lib/cli/program";
import { code, linkTo, table } from "./markdown";

/** Given once, for all the commands that take the whole set. The larger comes first. */
const SHARED: readonly [heading: string, flags: Option[]][] = [
  ["Flags of a write", writeFlags()],
  ["Flags of a client", serverFlags()],
];

/** Help text is plain, so what Markdown would take for markup is escaped. */
function sentence(text: string): string {
  const escaped = text.replace(/[*<~]/g, "\\$&").replace(/\.?$/, ".");
  // One that opens with a command's name, as "fit: …" does, keeps its case.
  return escaped.replace(/^[a-z](?![a-z]*:)/, (first) => first.toUpperCase());
}

function flagRow({ flags, description, argChoices }: Option): string[] {
  const choices = argChoices ? ` One of ${argChoices.map(code).join(", ")}.` : "";
  return [code(flags), sentence(description) + choices];
}

function without(options: readonly Option[], others: readonly Option[]): Option[] {
  return options.filter(({ flags }) => !others.some((other) => other.flags === flags));
}

function titleOf(command: Command): string {
  return command.parent ? `${titleOf(command.parent)} ${command.name()}` : command.name();
}

function section(command: Command, level: string): string[] {
  const [heading, shared = []] =
    SHARED.find(([, flags]) => without(flags, command.options).length === 0) ?? [];
  const rows = [
    ...command.registeredArguments.map((argument) => [
      code(argument.name()),
      sentence(argument.description),
    ]),
    ...without(command.options, shared).map(flagRow),
  ];
  return [
    `${level} ${code(titleOf(command))}`,
    `${code(`${titleOf(command)} ${command.usage()}`)}: ${sentence(command.description())}`,
    table(["Argument or flag", "Meaning"], rows),
    heading ? `It takes the ${linkTo(heading.toLowerCase())}.` : "",
    ...command.commands.flatMap((child) => section(child, `${level}#`)),
  ];
}

export function cliPage(): string[] {
  const { commands, options } = createProgram();
  const exitCodes = [...EXIT_HELP.matchAll(/^ +(\d+) +(.*)$/gm)];
  return [
    "# Commands and flags of `apportion`",
    "[The command line](../cli.md) shows them in use, and `--help` gives examples of each.",
    table(
      ["Command", "Does"],
      [
        ...commands.map((command) => [
          linkTo(code(titleOf(command))),
          sentence(command.summary() || command.description()),
        ]),
        ...options.map(flagRow),
      ],
    ),
    ...commands.flatMap((command) => section(command, "##")),
    ...SHARED.flatMap(([heading, flags]) => [
      `## ${heading}`,
      table(["Flag", "Meaning"], flags.map(flagRow)),
    ]),
    "## Exit codes",
    table(
      ["Code", "Meaning"],
      exitCodes.map(([, exit = "", meaning = ""]) => [exit, sentence(meaning)]),
    ),
  ];
}
