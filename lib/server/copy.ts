/** A new, managed cluster with the records of another. */
import { requireAdmin } from "@/lib/access/access";
import { recordsOf, restoreState } from "@/lib/engine/records";
import { parseOrRefuse } from "@/lib/model/parse";
import { clusterItem } from "@/lib/views/api/cluster";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { newClusterSchema, requireUnborn } from "./changes";
import { decideReplacement } from "./replacement";
import type { Service } from "./service";

export const copySchema = newClusterSchema.omit({ settings: true });

export async function copyCluster(
  service: Service,
  original: string,
  body: unknown,
): Promise<ClusterItem> {
  requireAdmin(service.caller);
  const { id, name = id } = parseOrRefuse(copySchema, body);
  const source = await service.get(original);
  return service.write({
    cluster: id,
    createAs: name,
    *prepare(blank) {
      requireUnborn(blank);
      const { settings, nodeTypes, lastSubmission, lastReservation, revision } = source.cluster;
      const cluster = { ...blank.cluster, settings, nodeTypes, lastSubmission, lastReservation };
      const copy = yield* restoreState({ ...recordsOf(source), cluster });
      return {
        intent: [original, revision],
        decide: (now) => decideReplacement(blank, copy, now),
        inputs: [],
        summary: `Copied from ${original}`,
        replyWith: (_outcome, after) => clusterItem(after),
      };
    },
  });
}
