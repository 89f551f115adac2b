/** A new, managed cluster with the records of another. */
import { requireAdmin } from "@/lib/access/access";
import { recordsOf, restoreState } from "@/lib/engine/records";
import { withoutUnset } from "@/lib/model/equal";
import { parseOrRefuse } from "@/lib/model/parse";
import type { ClusterRecords } from "@/lib/model/records";
import type { Traits } from "@/lib/model/reported";
import { clusterItem } from "@/lib/views/api/cluster";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { newClusterSchema, requireUnborn } from "./changes";
import { decideReplacement } from "./replacement";
import type { Service } from "./service";

export const copySchema = newClusterSchema.omit({ settings: true });

/** Nothing will lift a copy's gates, or keep its samples and its quotas' own counts up to date. */
function withoutPlatform(records: ClusterRecords): ClusterRecords {
  const ungated = <Holder extends { traits?: Traits }>(holder: Holder): Holder =>
    holder.traits?.gates
      ? { ...holder, traits: withoutUnset({ ...holder.traits, gates: undefined }) }
      : holder;
  return {
    ...records,
    nodes: records.nodes.map(({ used: _used, ...node }) => node),
    roles: records.roles.map((role) =>
      role.namespace ? { ...role, namespace: { ...role.namespace, quotas: [] } } : role,
    ),
    workloads: records.workloads.map(({ measured: _measured, ...workload }) => ungated(workload)),
    tasks: records.tasks.map((task) =>
      task.spec.traits?.gates ? { ...task, spec: ungated(task.spec) } : task,
    ),
  };
}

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
      const copy = yield* restoreState({ ...withoutPlatform(recordsOf(source)), cluster });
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
