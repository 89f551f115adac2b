/** Keeps `everyNode` workloads at one task for each eligible node. */
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import { EVERY_NODE, type TaskRecord, type TaskSpec } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { mayStartOn, mayStayOn } from "../eligibility";
import { isActive, tasksOf } from "../read";
import type { NodeBook, WorkloadBook } from "../state";
import { Selection } from "../table";
import { type Editing, requireAtMost, workloadNamed } from "./edit";
import { currentSpec, endTasks, submitTasks } from "./tasks";

const ON_EVERY_NODE = new Selection(({ record }: WorkloadBook) =>
  record.replicas === EVERY_NODE ? [record.name] : [],
);

/** One task for each partition. A node that takes no more keeps those that run there and may stay. */
export function* coverNodes(editing: Editing, workload: string, spec: TaskSpec): Steps<void> {
  const { draft } = editing;
  const { partitions = 1 } = spec;
  const takesWork = (node: NodeBook): boolean => isActive(node) && mayStartOn(spec, node.record);
  const belongs = ({ node, pinnedTo }: TaskRecord): boolean => {
    const pin = pinnedTo === null ? undefined : draft.nodes.get(pinnedTo);
    return pin !== undefined && (node === null ? takesWork(pin) : mayStayOn(spec, pin.record));
  };
  const covered = new Map<string | null, number>();
  const surplus: TaskRecord[] = [];
  for (const task of tasksOf(draft.workloads.get(workload))) {
    const count = covered.get(task.pinnedTo) ?? 0;
    if (count < partitions && belongs(task)) covered.set(task.pinnedTo, count + 1);
    else surplus.push(task);
  }
  yield* endTasks(editing, surplus);

  const eligible = draft.nodes
    .values()
    .filter(takesWork)
    .map((node) => node.record.name);
  requireAtMost(
    eligible.length * partitions,
    LIMITS.replicas,
    "replicas of a workload",
    "partitions",
  );
  const pins = eligible
    .sort(compareText)
    .flatMap((name) => new Array<string>(partitions - (covered.get(name) ?? 0)).fill(name));
  yield* submitTasks(editing, workload, spec, pins);
}

/** For the end of a batch that has added, changed or removed a node. */
export function* coverChangedNodes(editing: Editing): Steps<void> {
  const names = yield* editing.draft.workloads.select(ON_EVERY_NODE);
  for (const name of names.sort(compareText)) {
    yield* coverNodes(editing, name, currentSpec(workloadNamed(editing.draft, name)));
    yield;
  }
}
