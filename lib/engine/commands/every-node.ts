/** Keeps `everyNode` workloads at one task for each eligible node. */
import { compareText } from "@/lib/model/order";
import { EVERY_NODE, type TaskRecord, type TaskSpec } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { isActive, tasksOf } from "../read";
import type { WorkloadBook } from "../state";
import { Selection } from "../table";
import { type Editing, workloadNamed } from "./edit";
import { currentSpec, endTasks, submitTasks } from "./tasks";

const ON_EVERY_NODE = new Selection(({ record }: WorkloadBook) =>
  record.replicas === EVERY_NODE ? [record.name] : [],
);

/** An active node is eligible. A cordoned one keeps a task that already runs there. */
export function* coverNodes(editing: Editing, workload: string, spec: TaskSpec): Steps<void> {
  const { draft } = editing;
  const belongs = ({ node, pinnedTo }: TaskRecord): boolean => {
    const pin = pinnedTo === null ? undefined : draft.nodes.get(pinnedTo);
    return pin !== undefined && (node !== null || isActive(pin));
  };
  const tasks = tasksOf(draft.workloads.get(workload));
  const covered = new Set(tasks.map(({ pinnedTo }) => pinnedTo));
  yield* endTasks(
    editing,
    tasks.filter((task) => !belongs(task)),
  );
  const uncovered = draft.nodes
    .values()
    .filter((node) => isActive(node) && !covered.has(node.record.name))
    .map((node) => node.record.name);
  yield* submitTasks(editing, workload, spec, uncovered.sort(compareText));
}

/** For the end of a batch that has added or removed a node, or changed one's state. */
export function* coverChangedNodes(editing: Editing): Steps<void> {
  const names = yield* editing.draft.workloads.select(ON_EVERY_NODE);
  for (const name of names.sort(compareText)) {
    yield* coverNodes(editing, name, currentSpec(workloadNamed(editing.draft, name)));
    yield;
  }
}
