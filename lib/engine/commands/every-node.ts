/** Keeps `everyNode` workloads at one task for each eligible node. */
import { compareText } from "@/lib/model/order";
import { EVERY_NODE, type TaskRecord, type TaskSpec } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { isActive, tasksOf } from "../read";
import { taskSpecOf } from "../task-spec";
import type { Editing } from "./edit";
import { endTasks, submitTasks } from "./tasks";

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
    draft,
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
  const workloads = editing.draft.workloads
    .values()
    .filter(({ record }) => record.replicas === EVERY_NODE)
    .sort((one, two) => compareText(one.record.name, two.record.name));
  for (const { record, slots } of workloads) {
    yield* coverNodes(editing, record.name, slots.at(-1)?.spec ?? taskSpecOf(record));
    yield;
  }
}
