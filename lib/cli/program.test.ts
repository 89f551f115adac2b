import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { inProject } from "@/scripts/support/project.js";
import { createProgram } from "./program";

const everyCommand = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(everyCommand),
];
const commands = everyCommand(createProgram()).map((one) => [one.name(), one] as const);
const manual = readFileSync(inProject("docs/cli.md"), "utf8");

test.each(commands)("%s has examples, and its flags are in the manual", (_, command) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toMatch(/Examples:\n {2}.*apportion /);
  for (const { long } of command.options) expect(manual).toMatch(new RegExp(`${long}[ \`]`));
});
