import type { z } from "zod";
import { type Command, type CommandInput, commandSchema } from "@/lib/model/commands";

export interface Fault {
  /** A dotted path within the command, such as `limits.cpu`. */
  readonly target: string;
  readonly message: string;
}

const SHAPES = new Map<string, Record<string, z.ZodType>>(
  commandSchema.options.map(({ shape }) => [shape.type.value, shape]),
);

const MOST_REMEMBERED = 8_192;

/**
 * Validates commands by the model's schemas, a field at a time. Rows repeat their sizes, roles and
 * ports, so each distinct value is validated once.
 */
export class Validator {
  private readonly known = new Map<z.ZodType, Map<string, z.ZodSafeParseResult<unknown>>>();

  validate(input: CommandInput): Command | Fault[] {
    const command: Record<string, unknown> = {};
    const faults: Fault[] = [];
    const shape = SHAPES.get(input.type) ?? {};
    for (const [field, value] of Object.entries(input)) {
      const schema = shape[field];
      if (!schema) throw new Error(`${input.type} has no field ${field}`);
      const result = field === "name" ? schema.safeParse(value) : this.check(schema, value);
      if (result.success) command[field] = result.data;
      for (const { path, message } of result.error?.issues ?? []) {
        faults.push({ target: [field, ...path].join("."), message });
      }
    }
    return faults.length > 0 ? faults : (command as Command);
  }

  private check(schema: z.ZodType, value: unknown): z.ZodSafeParseResult<unknown> {
    let results = this.known.get(schema);
    if (!results) this.known.set(schema, (results = new Map()));
    // JSON would write Infinity as null.
    const key = typeof value === "number" ? String(value) : JSON.stringify(value);
    let result = results.get(key);
    if (!result) {
      result = schema.safeParse(value);
      if (results.size < MOST_REMEMBERED) results.set(key, result);
    }
    return result;
  }
}
