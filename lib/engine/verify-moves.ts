/**
 * Audits a rebalance's moves. From the tasks on each node that took one, it takes the moves back
 * one by one, and so sees the node as each arrival left it. It shares no arithmetic with the mover.
 */
import type { TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { Rebalancing } from "./rebalance/shift";

interface Use {
  requested: number;
  unreserved: number;
}

function usesOf({ spec, guest, draws }: TaskRecord): [string, Use][] {
  return Object.entries(spec.requests).map(([resource, amount]) => {
    const requested = guest && (resource === "cpu" || resource === "memory") ? 0 : amount;
    const drawn = draws.reduce((sum, { amounts }) => sum + (amounts[resource] ?? 0), 0);
    return [resource, { requested, unreserved: requested - drawn }];
  });
}

export function* verifyMoves({ shifts, receivers }: Rebalancing, faults: string[]): Steps<void> {
  const sums = new Map<string | null, Map<string, Use>>();
  const post = (task: TaskRecord, sign: 1 | -1): void => {
    const onNode = sums.get(task.node);
    for (const [resource, use] of onNode ? usesOf(task) : []) {
      const { requested = 0, unreserved = 0 } = onNode?.get(resource) ?? {};
      onNode?.set(resource, {
        requested: requested + sign * use.requested,
        unreserved: unreserved + sign * use.unreserved,
      });
    }
  };
  for (const [name, { tasks }] of receivers) {
    sums.set(name, new Map());
    yield* pace(tasks, (task) => post(task, 1));
    yield;
  }
  yield* pace(shifts.toReversed(), ({ left, arrived, heir }) => {
    const node = receivers.get(arrived.node as string);
    const report = (fault: string): number =>
      faults.push(`node ${arrived.node}: a move of ${arrived.workload} ${fault}`);
    if (node?.record.state !== "active") report("has come to it while it is not active");
    for (const [resource, own] of usesOf(arrived)) {
      const { hardCeiling = 0, reserved = 0 } = node?.accounts.get(resource) ?? {};
      const { requested = 0, unreserved = 0 } = sums.get(arrived.node)?.get(resource) ?? {};
      if (own.requested > 0 && requested > hardCeiling) {
        report(`has taken ${resource} past its capacity`);
      } else if (own.unreserved > 0 && unreserved > hardCeiling - reserved) {
        report(`has taken reserved ${resource}`);
      }
    }
    post(arrived, -1);
    post(left, 1);
    if (!heir) return;
    post(heir.after, -1);
    post(heir.before, 1);
  });
}
