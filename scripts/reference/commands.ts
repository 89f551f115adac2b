import { z } from "zod";
import { commandSchema } from "@/lib/model/commands";
import { DEFAULT_METRIC, DEFAULT_SETTINGS, settingsSchema } from "@/lib/model/settings";
import { choicesOf, fieldTable, NOTATION, type Schema, typeOf, valuesOf } from "./fields";
import { code, linkTo, table } from "./markdown";

function asWritten(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: "input" }) as Schema;
}

export function commandsPage(): string[] {
  const commands = choicesOf(asWritten(commandSchema)).map((schema) => {
    const { type, ...properties } = schema.properties ?? {};
    return { name: code(type?.const), fields: { ...schema, properties } };
  });
  return [
    "# Commands",
    "Every edit is a batch of these, sent to [`POST C/changes`](../api.md#changes) or given to [`apportion apply`](../cli.md#apply). Each is an object with its name in `type`. [The rules](../rules.md#edits) say what follows from one.",
    NOTATION,
    commands.map(({ name }) => linkTo(name)).join(", "),
    ...commands.flatMap(({ name, fields }) => [
      `## ${name}`,
      fields.description ?? "",
      fieldTable("Field", fields),
    ]),
  ];
}

function settingTable({ properties = {} }: Schema, defaults: Record<string, unknown>): string {
  return table(
    ["Setting", "Type", "Default", "Meaning"],
    Object.entries(properties).map(([name, field]) => [
      code(name),
      typeOf(field),
      code(JSON.stringify(defaults[name])),
      field.description ?? "",
    ]),
  );
}

export function settingsPage(): string[] {
  const settings = asWritten(settingsSchema);
  return [
    "# Cluster settings",
    "Each cluster has its own. Change them on its Settings page, or with [`updateSettings`](commands.md#updatesettings). The server's own settings are in [operations](../operations.md#settings).",
    settingTable(settings, DEFAULT_SETTINGS),
    "## Of each resource, in `metrics`",
    "See [buffers and overbooking](../rules.md#buffers-and-overbooking), and [rebalancing's thresholds](../rebalancing.md#thresholds).",
    settingTable(valuesOf(settings.properties?.metrics ?? {}) ?? {}, DEFAULT_METRIC),
  ];
}
