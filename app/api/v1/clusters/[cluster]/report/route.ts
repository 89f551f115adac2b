import { readReport } from "@/lib/server/history";
import { csvDownload } from "@/lib/server/http/downloads";
import { formatQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { periodSchema } from "@/lib/views/api/history";
import { reportRows } from "@/lib/views/api/report";

const querySchema = periodSchema.extend(formatQuerySchema.shape);

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) => {
      const { format, ...period } = query;
      const report = await readReport(service, params.cluster, period);
      return format === "json"
        ? report
        : csvDownload(`${params.cluster}-report`, reportRows(report));
    },
    { query: querySchema },
  ),
});
