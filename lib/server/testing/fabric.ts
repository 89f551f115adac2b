import type { Files } from "@/lib/formats/service-fabric/testing/files";
import { uploadsOf } from "@/lib/formats/service-fabric/testing/read";
import { listNodes } from "@/lib/views/api/nodes";
import { listWorkloads } from "@/lib/views/api/workloads";
import { type Listing, sortedRows } from "@/lib/views/listing";
import { importFiles } from "../imports";
import { startService } from "./service";

export const itemsOf = <Row, Item>(listing: Listing<Row, Item>) =>
  sortedRows(listing).map(listing.itemOf);

/** A server whose `load` imports into "main", and gives the reply with the API's lists after it. */
export async function fabricService() {
  const server = await startService();
  const load = async (files: Files, options: Record<string, string> = {}) => {
    const outcome = await importFiles(server.service, "main", { files: uploadsOf(files), options });
    const state = await server.state();
    return {
      ...outcome,
      said: outcome.diagnostics
        .map(({ severity, message }) => `${severity}: ${message}`)
        .join("\n"),
      nodes: itemsOf(listNodes(state, {})),
      workloads: itemsOf(listWorkloads(state, {})),
    };
  };
  return { ...server, load };
}
