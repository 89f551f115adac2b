/** What waits in each role's subtree, and how long what starts had waited. */
import type { AuditEntry } from "@/lib/model/audit";
import { lineageOf } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { binOf } from "@/lib/model/waits";
import type { Plan } from "./decide";
import { backlogOf } from "./placement/backlog";
import { taskAt } from "./read";
import type { ClusterState } from "./state";

export interface Queue {
  /** By resource, the largest request of one task. */
  readonly largest: Record<string, number>;
  /** When the task that has waited longest began to. */
  since: number;
}

export function* queuesOf(state: ClusterState): Steps<Map<string, Queue>> {
  const queues = new Map<string, Queue>();
  yield* pace(yield* backlogOf(state), ({ role, charges, tasks }) => {
    const since = tasks.reduce(
      (earliest, { submittedAt }) => Math.min(earliest, submittedAt),
      Infinity,
    );
    for (const path of lineageOf(role)) {
      const queue = queues.get(path) ?? { largest: {}, since };
      queues.set(path, queue);
      queue.since = Math.min(queue.since, since);
      for (const { resource, request } of charges)
        queue.largest[resource] = Math.max(request, queue.largest[resource] ?? 0);
    }
  });
  return queues;
}

/** A task that only moves has not waited, and a mirror's files do not say how long its tasks did. */
export function* waitsEndedBy(
  { base, state, changes }: Plan,
  now: number,
): Steps<AuditEntry["waits"]> {
  if (state.cluster.mode === "observed") return undefined;
  const byRole = new Map<string, Record<number, number>>();
  yield* pace(changes.tasks.put, (task) => {
    const { spec, submittedAt, startedAt } = task;
    if (startedAt !== now || taskAt(base, task)?.node) return;
    const [waits, bin] = [byRole.get(spec.role) ?? {}, binOf(now - submittedAt)];
    waits[bin] = (waits[bin] ?? 0) + 1;
    byRole.set(spec.role, waits);
  });
  return byRole.size > 0 ? [...byRole] : undefined;
}
