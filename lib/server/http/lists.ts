import { z } from "zod";
import { csvTemplate } from "@/lib/formats/csv/templates";
import { writeCsv } from "@/lib/formats/csv/write";
import { CSV_KINDS } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { pace } from "@/lib/model/steps";
import { apiPageOf, type Cell, type Lister, sortedRows } from "@/lib/views/listing";
import { filterSchema } from "@/lib/views/query";
import { breathing } from "../breathe";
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

export const listQuerySchema = filterSchema.extend(pageQuerySchema.shape).extend({
  format: z.enum(["json", "csv"]).default("json").describe("CSV gives every row, unpaged."),
});

/** `name` goes into a header, so it must be ours or a cluster's id. */
function csvResponse(name: string, csv: string): Response {
  // The mark is what makes Excel read the file as UTF-8.
  return new Response(`\uFEFF${csv}`, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${name}.csv"`,
      "cache-control": "no-store",
    },
  });
}

export function templateResponse(name: string): Response {
  const kind = CSV_KINDS.find((one) => one === name);
  if (!kind) throw new Refusal("not-found", `The templates are ${CSV_KINDS.join(", ")}.`);
  return csvResponse(kind, csvTemplate(kind));
}

export function listRoute<Row, Item>(
  name: string,
  list: Lister<Row, Item>,
): Route<ClusterCall["params"]> {
  return clusterRoute(async ({ params, query, service }) => {
    const given = Object.entries(query).filter(([, value]) => value !== "");
    const asked = parseOrRefuse(listQuerySchema, Object.fromEntries(given));
    const listing = list(await service.get(params.cluster), asked, service.now());
    if (asked.format === "json") return apiPageOf(listing, asked);

    const columns = listing.columns();
    const rows: Cell[][] = [];
    await breathing(
      pace(sortedRows(listing), (row) => rows.push(columns.map(([, cellOf]) => cellOf(row)))),
    );
    const header = columns.map(([title]) => title);
    return csvResponse(`${params.cluster}-${name}`, writeCsv(header, rows));
  });
}
