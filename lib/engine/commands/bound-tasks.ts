/** Tasks that a platform binds to their node: they end with it, and daemons start on a new one. */
import { compareText } from "@/lib/model/order";
import { runsNothing, type TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import { writeWorkload } from "../books/workloads";
import { mayStartOn } from "../eligibility";
import { isActive, nodeFree } from "../read";
import type { Draft, WorkloadBook } from "../state";
import { Selection } from "../table";
import { taskSpecOf } from "../task-spec";
import { type Editing, nodeNamed, workloadNamed } from "./edit";
import { endTasks, sendBack } from "./tasks";

const DAEMONS = new Selection(({ record }: WorkloadBook) =>
  record.traits?.bound === "daemon" ? [record.name] : [],
);

function recount(draft: Draft, name: string): void {
  const { record, running, pending } = workloadNamed(draft, name);
  if (typeof record.replicas === "number")
    writeWorkload(draft, { ...record, replicas: running + pending });
}

/** Takes all of a node's tasks off it. */
export function* clearNode(editing: Editing, tasks: readonly TaskRecord[]): Steps<void> {
  const bound = tasks.filter(({ spec }) => spec.traits?.bound);
  yield* sendBack(
    editing,
    tasks.filter(({ spec }) => !spec.traits?.bound),
  );
  yield* endTasks(editing, bound);
  yield* pace(new Set(bound.map(({ workload }) => workload)), (name) =>
    recount(editing.draft, name),
  );
}

/** For the end of a batch. They take their room first, on each empty node that it has brought into service. */
export function* startDaemons({ base, draft, now }: Editing): Steps<void> {
  const daemons = (yield* draft.workloads.select(DAEMONS)).sort(compareText);
  if (daemons.length === 0) return;
  const fresh = draft.nodes
    .differencesFrom(base.nodes)
    .filter(
      ({ before, after }) =>
        after && isActive(after) && (!before || runsNothing(before.record.state)),
    )
    .map(({ key }) => key)
    .sort(compareText);
  for (const workload of fresh.length > 0 ? daemons : []) {
    const spec = taskSpecOf(workloadNamed(draft, workload).record);
    const submission = draft.cluster.lastSubmission;
    yield* pace(fresh, (name) => {
      const node = nodeNamed(draft, name);
      const fits = Object.entries(spec.requests).every(
        ([resource, request]) => request === 0 || request <= nodeFree(node, resource),
      );
      if (!fits || !mayStartOn(spec, node.record)) return;
      const index = workloadNamed(draft, workload).slots.length;
      writeTask(draft, {
        workload,
        index,
        submission,
        spec,
        node: name,
        pinnedTo: null,
        draws: [],
        guest: false,
        submittedAt: now,
        startedAt: now,
      });
    });
    recount(draft, workload);
  }
}
