import { z } from "zod";
import { isGroupOf, isSortOf, LIST_TERMS, type ListName, type ListTerms } from "@/lib/model/lists";
import { apiPageOf, type Cell, type Lister, type Listing, sortedRows } from "@/lib/views/listing";
import { type Filter, filterSchema } from "@/lib/views/query";
import { csvDownload } from "./downloads";
import { formatQuerySchema, pageQuerySchema } from "./query";
import { type ClusterCall, clusterRoute, type Route } from "./route";

const inCode = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

function sortField(sorts: readonly string[]): z.ZodType<string | undefined> {
  return z
    .string()
    .refine((sort) => isSortOf(sorts, sort), `This list sorts by ${sorts.join(", ")}`)
    .optional()
    .describe(`One of ${inCode(sorts)}. A leading \`-\` reverses it.`);
}

function groupField(groups: readonly string[]): z.ZodType<string | undefined> {
  return z
    .string()
    .refine((group) => isGroupOf(groups, group), `This list groups by ${groups.join(", ")}`)
    .optional()
    .describe(`Keeps together the rows that share this: ${inCode(groups)}.`);
}

export function listQuerySchema(name: ListName): z.ZodObject {
  const { sorts, groups }: ListTerms = LIST_TERMS[name];
  return z.object({
    ...Object.fromEntries(LIST_TERMS[name].filters.map((one) => [one, filterSchema.shape[one]])),
    ...(sorts && { sort: sortField(sorts) }),
    ...(groups && { group: groupField(groups) }),
    ...pageQuerySchema.shape,
    ...formatQuerySchema.shape,
  });
}

type ListQuery = Filter & z.output<typeof pageQuerySchema> & z.output<typeof formatQuerySchema>;

function* rowsOf<Row, Item>(listing: Listing<Row, Item>): Generator<Cell[]> {
  const columns = listing.columns();
  yield columns.map(([title]) => title);
  for (const row of sortedRows(listing)) yield columns.map(([, cellOf]) => cellOf(row));
}

export function listRoute<Row, Item>(
  name: ListName,
  list: Lister<Row, Item>,
): Route<ClusterCall["params"]> {
  const schema = listQuerySchema(name);
  return clusterRoute(
    async ({ params, query, service }) => {
      const asked = query as ListQuery;
      const listing = list(await service.get(params.cluster), asked, service.now());
      return asked.format === "json"
        ? apiPageOf(listing, asked)
        : csvDownload(`${params.cluster}-${name}`, rowsOf(listing));
    },
    { query: schema },
  );
}
