import { compareTasks } from "@/lib/model/order";
import type { TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import { processKeyOf } from "../charges";
import { Heap, type HeapItem } from "../heap";
import type { ClusterState } from "../state";

type Members = Heap<TaskKey & HeapItem>;

/**
 * Who runs in which shared process, while a batch is applied. A node's tasks are gone through once,
 * however many commands ask. Those that have left since are dropped as they come up.
 */
export class ProcessRoster {
  private readonly byNode = new Map<string, Map<string, Members>>();

  constructor(private readonly state: ClusterState) {}

  /** The first task on the node that runs in the same process as one of this spec would. */
  first(node: string, spec: TaskSpec): TaskRecord | undefined {
    const process = processKeyOf(spec);
    if (process === undefined) return undefined;
    if (!this.byNode.has(node)) {
      this.byNode.set(node, new Map());
      for (const task of this.state.nodes.get(node)?.tasks ?? []) this.note(node, task);
    }
    const members = this.byNode.get(node)?.get(process);
    while (members?.first) {
      const task = this.state.workloads.get(members.first.workload)?.slots[members.first.index];
      if (task?.node === node && processKeyOf(task.spec) === process) return task;
      members.remove(members.first);
    }
    return undefined;
  }

  /** To be called when a task comes onto a node. */
  note(node: string, { workload, index, spec }: TaskRecord): void {
    const [process, processes] = [processKeyOf(spec), this.byNode.get(node)];
    if (process === undefined || !processes) return;
    const members: Members = processes.get(process) ?? new Heap<TaskKey & HeapItem>(compareTasks);
    members.add({ workload, index, position: -1 });
    processes.set(process, members);
  }
}
