/**
 * Audits a rebalance's moves. From the tasks on each node that took one, it takes the moves back
 * one by one, and so sees the node as each arrival left it. It shares no arithmetic with the mover.
 */
import type { TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { Rebalancing } from "../rebalance/shift";

interface Use {
  requested: number;
  unreserved: number;
}

function chargeOf({ spec, guest, draws }: TaskRecord, resource: string): Use {
  const paidByHost = guest && (resource === "cpu" || resource === "memory");
  const requested = paidByHost ? 0 : (spec.requests[resource] ?? 0);
  let unreserved = requested;
  for (const { amounts } of draws) unreserved -= amounts[resource] ?? 0;
  return { requested, unreserved };
}

export function* verifyMoves({ shifts, receivers }: Rebalancing, faults: string[]): Steps<void> {
  const sums = new Map<string | null, Map<string, Use>>();
  const post = (task: TaskRecord, sign: 1 | -1): void => {
    const onNode = sums.get(task.node);
    if (!onNode) return;
    for (const resource in task.spec.requests) {
      const { requested, unreserved } = chargeOf(task, resource);
      let sum = onNode.get(resource);
      if (!sum) onNode.set(resource, (sum = { requested: 0, unreserved: 0 }));
      sum.requested += sign * requested;
      sum.unreserved += sign * unreserved;
    }
  };
  const report = ({ node, workload }: TaskRecord, fault: string): void => {
    faults.push(`node ${node}: a move of ${workload} ${fault}`);
  };
  for (const [name, { tasks }] of receivers) {
    sums.set(name, new Map());
    yield* pace(tasks, (task) => post(task, 1));
    yield;
  }
  yield* pace(shifts.toReversed(), ({ left, arrived, heir }) => {
    const node = receivers.get(arrived.node as string);
    if (node?.record.state !== "active") report(arrived, "has come to it while it is not active");
    for (const resource in arrived.spec.requests) {
      const own = chargeOf(arrived, resource);
      const { hardCeiling = 0, reserved = 0 } = node?.accounts.get(resource) ?? {};
      const { requested = 0, unreserved = 0 } = sums.get(arrived.node)?.get(resource) ?? {};
      if (own.requested > 0 && requested > hardCeiling) {
        report(arrived, `has taken ${resource} past its capacity`);
      } else if (own.unreserved > 0 && unreserved > hardCeiling - reserved) {
        report(arrived, `has taken reserved ${resource}`);
      }
    }
    post(arrived, -1);
    post(left, 1);
    if (!heir) return;
    post(heir.after, -1);
    post(heir.before, 1);
  });
}
