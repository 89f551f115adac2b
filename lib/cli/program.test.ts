import type { Command } from "commander";
import { expect, test } from "vitest";
import { createProgram } from "./program";

const everyCommand = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(everyCommand),
];
const commands = everyCommand(createProgram()).map((one) => [one.name(), one] as const);

test.each(commands)("%s has examples", (_, command) => {
  let help = "";
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help).toMatch(/Examples:\n {2}.*apportion /);
});
