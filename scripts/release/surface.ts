/** The part of the contract that the OpenAPI document does not describe, read from the code. */
import { readFileSync } from "node:fs";
import type { Command, Option } from "commander";
import { EXIT } from "@/lib/cli/failure";
import { createProgram } from "@/lib/cli/program";
import { WRITE_CALLS } from "@/lib/formats/mesos/calls";
import { STATUS_BY_CODE } from "@/lib/model/refusal";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import { readConfig } from "@/lib/server/config.js";
import { ENDPOINTS } from "@/lib/server/mesos/endpoints";
import { READ_CALLS } from "@/lib/views/mesos/reads";
import { SERIES } from "@/lib/views/metrics";
import { filesIn, inProject } from "../support/project.js";
import { type Contract, type Member, objectOf } from "./contract";
import type { Schema } from "./schema-breaks";

function valueOf(
  { variadic, argChoices, defaultValue }: Pick<Option, "variadic" | "argChoices" | "defaultValue">,
  type: Schema["type"],
): Schema {
  return { type, enum: argChoices, default: defaultValue, maxItems: variadic ? undefined : 1 };
}

function flagsOf(option: Option): Member[] {
  const type = option.optional ? ["string", "boolean"] : option.required ? "string" : "boolean";
  return [option.long, option.short].flatMap((name) =>
    name ? [{ name, schema: valueOf(option, type), required: option.mandatory }] : [],
  );
}

/** Each command below and including this one, by what is typed. */
export function commandLine(command: Command, above: string = ""): Record<string, Schema> {
  const { options, registeredArguments, commands } = command;
  const positions = registeredArguments.map((argument, at) => ({
    name: `argument ${at + 1}`,
    schema: valueOf(argument, "string"),
    required: argument.required,
  }));
  // Commander has no public way to read these back.
  const conflicts = (options as (Option & { conflictsWith: string[] })[]).flatMap((one) =>
    options
      .filter((other) => one.conflictsWith.includes(other.attributeName()))
      .map((other) => [one.long, other.long].map(String).sort()),
  );
  const schema = { ...objectOf([...positions, ...options.flatMap(flagsOf)]), conflicts };
  return Object.assign(
    {},
    ...[command.name(), ...command.aliases()].flatMap((name) => [
      { [above + name]: schema },
      ...commands.map((below) => commandLine(below, `${above}${name} `)),
    ]),
  );
}

function variablesIn(folder: string): string[] {
  return filesIn(folder)
    .filter((file) => !/\.test\.|(^|\/)testing\//.test(file))
    .flatMap((file) => {
      const source = readFileSync(inProject(folder, file), "utf8");
      return source.match(/(?<=\benv\.)APPORTION_\w+/g) ?? [];
    });
}

/** Those that `readConfig` asks for when everything is on, and those that are read elsewhere. */
function serverVariables(): string[] {
  const asked = variablesIn("lib/server");
  const env: Record<string, string> = {
    APPORTION_ADMIN_TOKEN: "token",
    APPORTION_PUBLIC_URL: "https://example.com",
    APPORTION_OIDC_ISSUER: "https://example.com",
    APPORTION_OIDC_CLIENT_ID: "client",
  };
  readConfig(new Proxy(env, { get: (_env, name: string) => (asked.push(name), env[name]) }));
  return asked;
}

function anyOfThese(names: readonly string[]): Schema {
  return { enum: [...new Set(names)].sort() };
}

function constants(values: object): Schema {
  return objectOf(
    Object.entries(values).map(([name, value]) => ({ name, schema: { const: value } })),
  );
}

export function presentSurface(): Contract {
  const routes = filesIn("app").flatMap((file) =>
    file.endsWith("route.ts") ? [file.replace(/\w+(?=\])|route\.ts$/g, "")] : [],
  );
  const mesosPaths = [...ENDPOINTS].flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method} ${path}`),
  );
  const series = Object.entries(SERIES).map(([name, [, ...labels]]) => [
    `The labels of the metric ${name}`,
    anyOfThese(labels),
  ]);
  return {
    takes: {
      ...commandLine(createProgram()),
      "A variable of the command": anyOfThese(variablesIn("lib/cli")),
      "A variable of the server": anyOfThese(serverVariables()),
      "A route": anyOfThese(routes),
      "A path of Mesos's": anyOfThese(mesosPaths),
      "A call of Mesos's": anyOfThese([...READ_CALLS.keys(), ...Object.keys(WRITE_CALLS)]),
    },
    gives: {
      "The server's default": constants(readConfig({})),
      "A cluster's default": constants(DEFAULT_SETTINGS),
      "The exit code": constants(EXIT),
      "The status of a refusal": constants(STATUS_BY_CODE),
      ...Object.fromEntries(series),
    },
  };
}
