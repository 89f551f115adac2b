import { z } from "zod";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { apiPageOf, type Cell, type Lister, type Listing, sortedRows } from "@/lib/views/listing";
import { filterSchema } from "@/lib/views/query";
import { csvDownload } from "./downloads";
import { type ClusterCall, clusterRoute, type Route } from "./route";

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

export const listQuerySchema = filterSchema
  .extend(pageQuerySchema.shape)
  .extend(formatQuerySchema.shape);

/** A parameter left empty, as a form or a script's first cursor leaves it, counts as not given. */
export function readQuery<Schema extends z.ZodType>(
  schema: Schema,
  query: Readonly<Record<string, string>>,
): z.output<Schema> {
  const given = Object.entries(query).filter(([, value]) => value !== "");
  return parseOrRefuse(schema, Object.fromEntries(given));
}

function* rowsOf<Row, Item>(listing: Listing<Row, Item>): Generator<Cell[]> {
  const columns = listing.columns();
  yield columns.map(([title]) => title);
  for (const row of sortedRows(listing)) yield columns.map(([, cellOf]) => cellOf(row));
}

export function listRoute<Row, Item>(
  name: string,
  list: Lister<Row, Item>,
): Route<ClusterCall["params"]> {
  return clusterRoute(async ({ params, query, service }) => {
    const asked = readQuery(listQuerySchema, query);
    const listing = list(await service.get(params.cluster), asked, service.now());
    return asked.format === "json"
      ? apiPageOf(listing, asked)
      : csvDownload(`${params.cluster}-${name}`, rowsOf(listing));
  });
}
