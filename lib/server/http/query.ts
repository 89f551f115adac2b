/** Reads a request's query strictly, so that a mistyped parameter never passes for an answer. */
import { z } from "zod";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";

export type Query = Readonly<Record<string, string>>;

const NOT_A_LIMIT = `This is a whole number from 1 to ${LIMITS.pageSize}`;

export const pageQuerySchema = z.object({
  limit: z.coerce
    .number(NOT_A_LIMIT)
    .int(NOT_A_LIMIT)
    .min(1, NOT_A_LIMIT)
    .max(LIMITS.pageSize, NOT_A_LIMIT)
    .default(100),
  cursor: z.string().optional().describe("The `next` of the reply before."),
});

export const formatQuerySchema = z.object({
  format: z.enum(["json", "csv"]).default("json").describe("CSV gives every row, unpaged."),
});

/** A route with no parameters must not seem to heed one, least of all `dryRun`. */
export const NO_QUERY = z.strictObject({});

/** For a route whose parameters are not ours to name, such as a probe's or Mesos's. */
export const ANY_QUERY = z.object({}).catchall(z.string());

function badParameter(name: string, message: string): Refusal {
  return new Refusal("invalid", message, { field: name.slice(0, LIMITS.nameLength) });
}

export function queryOf(request: Request): Query {
  const query = new Map<string, string>();
  for (const [name, value] of new URL(request.url).searchParams) {
    if (query.has(name)) throw badParameter(name, "Give this parameter only once.");
    query.set(name, value);
  }
  return Object.fromEntries(query);
}

/**
 * A parameter left empty, as a form or a script's first cursor leaves it, counts as not given. A
 * schema with its own rule for other parameters, as a strict one has, gets them all as they are.
 */
export function readQuery<Schema extends z.ZodObject>(
  schema: Schema,
  query: Query,
): z.output<Schema> {
  if (schema.def.catchall) return parseOrRefuse(schema, query);
  const given = Object.entries(query).filter(([, value]) => value !== "");
  const names = Object.keys(schema.shape);
  const [stranger] = given.find(([name]) => !names.includes(name)) ?? [];
  if (stranger === undefined) return parseOrRefuse(schema, Object.fromEntries(given));
  throw badParameter(stranger, `This route has no such parameter. It takes ${names.join(", ")}.`);
}
