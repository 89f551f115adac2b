/** The part of the API's description that is about the search, the demo and a lead's view. */
import { z } from "zod";
import type { ZodOpenApiPathsObject } from "zod-openapi";
import { leadViewSchema } from "@/lib/model/grants";
import { API_ROOT } from "@/lib/model/paths";
import { clusterSchema } from "@/lib/views/api/schemas";
import { searchQuerySchema, searchSchema } from "@/lib/views/api/search";
import { operation, path, taking } from "./openapi-parts";

export function shellPaths(cluster: string): ZodOpenApiPathsObject {
  const inCluster = { requestParams: { path } };
  return {
    [`${cluster}/search`]: {
      get: operation("Roles, workloads, nodes and clusters by name, the best first", searchSchema, {
        requestParams: { path, query: searchQuerySchema },
      }),
    },
    [`${cluster}/demo/play`]: {
      put: operation("Start the demo's simulated work", clusterSchema, inCluster),
      delete: operation("Stop the demo's simulated work", clusterSchema, inCluster),
    },
    [`${cluster}/demo/reset`]: {
      post: operation("Restore the demo's records", clusterSchema, inCluster),
    },
    [`${API_ROOT}/session/view`]: {
      put: operation(
        "View a cluster as a lead of one role, which sets a cookie",
        leadViewSchema,
        taking(leadViewSchema),
      ),
      delete: operation("Go back to one's own view", z.object({})),
    },
  };
}
