import { listRoute } from "@/lib/server/http/lists";
import { listWorkloads } from "@/lib/views/api/workloads";

export const GET = listRoute("workloads", listWorkloads);
