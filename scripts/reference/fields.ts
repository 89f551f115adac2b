/** A JSON Schema as a table with one row for each field, however deep. */
import { isDeepStrictEqual } from "node:util";
import { commandSchema } from "@/lib/model/commands";
import { settingsSchema } from "@/lib/model/settings";
import { code, table } from "./markdown";

/** The keywords that the tables read. */
export interface Schema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly format?: string;
  readonly description?: string;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly oneOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | boolean;
}

export const NOTATION =
  'A field with `?` may be left out. "Amounts" are a map by resource, in cores and MiB or with units: `{"cpu": "500m", "memory": 512}`. A time is ISO 8601, with its zone.';

const COMMAND_TYPES: readonly unknown[] = commandSchema.options.map(
  ({ shape }) => shape.type.value,
);

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  integer: "whole number",
  "date-time": "time",
  binary: "file",
};

export function choicesOf(schema: Schema): readonly Schema[] {
  return schema.oneOf ?? schema.anyOf ?? [];
}

/** What a map holds under each key. */
export function valuesOf({ additionalProperties }: Schema): Schema | undefined {
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

/** Commands and settings occur in many bodies, and have pages of their own. */
function pageFor(schema: Schema): string | undefined {
  const types = choicesOf(schema).map(({ properties }) => properties?.type?.const);
  if (types.length > 0 && types.every((type) => COMMAND_TYPES.includes(type))) {
    const only = types.length < COMMAND_TYPES.length ? `: ${types.map(code).join(", ")}` : "";
    return `[command](commands.md)${only}`;
  }
  const names = Object.keys(schema.properties ?? {});
  return isDeepStrictEqual(names, Object.keys(settingsSchema.shape))
    ? "[settings](settings.md)"
    : undefined;
}

export function typeOf(schema: Schema): string {
  const page = pageFor(schema);
  if (page) return page;
  if (schema.const !== undefined) return code(schema.const);
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const [choices, values] = [choicesOf(schema), valuesOf(schema)];
  if (choices.length > 0) return [...new Set(choices.map(typeOf))].join(" or ");
  if (values) return typeOf(values) === "number or text" ? "amounts" : `map of ${typeOf(values)}`;
  if (schema.properties && !needsRows(schema)) return code(`{${namesOf(schema).join(", ")}}`);
  const { type = "any", format = "" } = schema;
  const names = [type].flat().map((one) => TYPE_NAMES[one] ?? one);
  return TYPE_NAMES[format] ?? names.join(" or ");
}

export function namesOf({ properties = {}, required = [] }: Schema): string[] {
  return Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`));
}

/** False for an object whose members' names say all there is to say. */
function needsRows({ properties = {} }: Schema): boolean {
  return Object.values(properties).some(
    (field) => field.description ?? field.enum ?? field.const ?? field.default,
  );
}

function meaningOf({ description, default: fallback }: Schema): string {
  const byDefault = fallback === undefined ? "" : `By default ${code(JSON.stringify(fallback))}.`;
  return [description, byDefault].filter(Boolean).join(" ");
}

function rowsWithin(schema: Schema, path: string): string[][] {
  if (pageFor(schema)) return [];
  if (schema.items) return rowsWithin(schema.items, `${path}[]`);
  const ofChoices = choicesOf(schema).flatMap((choice) => rowsWithin(choice, path));
  return needsRows(schema) ? rowsOf(schema, `${path}.`) : ofChoices;
}

function rowsOf(schema: Schema, prefix = ""): string[][] {
  const names = namesOf(schema);
  return Object.entries(schema.properties ?? {}).flatMap(([name, field], at) => [
    [
      code(prefix + names[at]),
      typeOf(field),
      // The field that tells the kinds of a union apart speaks for its kind.
      meaningOf(field.const === undefined ? field : schema),
    ],
    ...rowsWithin(field, prefix + name),
  ]);
}

export function fieldTable(noun: string, schema: Schema): string {
  return table([noun, "Type", "Meaning"], rowsOf(schema));
}
