/** What a rebalance leaves in its plan: the moves, as the records that they change. */
import type { Move, MoveReason, RebalanceReport } from "@/lib/model/rebalancing";
import type { TaskRecord } from "@/lib/model/records";
import type { NodeAccount, NodeBook } from "../state";

export interface Shift {
  readonly left: TaskRecord;
  readonly arrived: TaskRecord;
  /** The task that took over the charge for its process, on the node that it left. */
  readonly heir: { readonly before: TaskRecord; readonly after: TaskRecord } | undefined;
  readonly reason: MoveReason;
}

/** A node as the rebalance leaves it, whatever later commands do to it. */
export interface NodeAfterMoves {
  readonly record: NodeBook["record"];
  readonly tasks: readonly TaskRecord[];
  readonly accounts: ReadonlyMap<string, Pick<NodeAccount, "hardCeiling" | "reserved">>;
}

export interface Rebalancing {
  readonly shifts: readonly Shift[];
  /** By name, the nodes that took a task. */
  readonly receivers: ReadonlyMap<string, NodeAfterMoves>;
  /** Only for one that a command asked for. */
  readonly report?: RebalanceReport;
}

export function moveOf({ left, arrived, reason }: Shift): Move {
  const { workload, index } = left;
  return { workload, index, from: left.node as string, to: arrived.node as string, reason };
}
