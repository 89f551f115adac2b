/** What would be served before a workload, were there room: placement's own queues, read out. */
import type { Effect } from "@/lib/model/audit";
import { pace, type Steps } from "@/lib/model/steps";
import { Layouts } from "../layouts";
import { backlogOf } from "../placement/backlog";
import { FairQueue } from "../placement/fair-queue";
import { Ledger } from "../placement/ledger";
import { Space } from "../placement/space";
import { newTurn } from "../placement/turn";
import type { ClusterState } from "../state";

/** Each workload with its tasks that are ahead, the first to be served first. */
export function* aheadOf(state: ClusterState, workload: string): Steps<Effect[]> {
  const space = new Space(state);
  const [ledger, layouts] = [new Ledger(state, space), new Layouts(state)];
  const [guaranteed, others] = [new FairQueue(ledger), new FairQueue(ledger)];
  yield* pace(yield* backlogOf(state), (run) => {
    const turn = newTurn(run, space, ledger, layouts);
    (ledger.servesGuarantee(turn.tenant, turn.requests) ? guaranteed : others).add(turn);
  });

  const ahead = new Map<string, Effect>();
  for (const queue of [guaranteed, others]) {
    for (let turn = queue.first; turn; turn = queue.first) {
      const { run } = turn;
      if (run.workload === workload) return [...ahead.values()];
      const count = (ahead.get(run.workload)?.count ?? 0) + run.tasks.length;
      ahead.set(run.workload, { workload: run.workload, role: run.role, count });
      queue.remove(turn);
      if (ahead.size % 256 === 0) yield;
    }
  }
  return [...ahead.values()];
}
