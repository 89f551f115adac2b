import type { z } from "zod";
import { type Command, commandSchema } from "./commands";
import { Refusal } from "./refusal";

function plainMessage(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "This is required";
  if (issue.code === "unrecognized_keys") {
    return `There is no field ${JSON.stringify(issue.keys[0]?.slice(0, 100))}`;
  }
  return undefined;
}

/** Validates, or refuses with the first fault and its field. */
export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  command?: number,
): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainMessage });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.join(".") || undefined;
  throw new Refusal("invalid", `${issue?.message}.`, { command, field });
}

/** `position` is the command's place in its batch. */
export function parseCommand(input: unknown, position?: number): Command {
  return parseOrRefuse(commandSchema, input, position);
}

/** For the few commands that the engine itself proposes. */
export function parseProposed(inputs: readonly unknown[]): Command[] {
  return inputs.map((input) => parseCommand(input));
}
