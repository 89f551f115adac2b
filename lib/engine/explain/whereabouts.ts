/** Why a running task sits where it does. No history is kept, so this is what holds now. */
import { addAmounts, NO_AMOUNTS } from "@/lib/model/amounts";
import { counted, describeAmounts, formatPercent, listed } from "@/lib/model/format";
import type { TaskRecord } from "@/lib/model/records";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import { sendBack } from "../commands/tasks";
import { edit, placed } from "../decide";
import { fullness } from "../placement/strategy";
import { taskAt, tasksOf } from "../read";
import type { ClusterState, NodeBook } from "../state";
import { type Diagnosis, diagnose } from "./diagnosis";
import { describeMiss } from "./misses";

export interface Whereabouts {
  readonly sentences: readonly string[];
  /** Of the task as if it were taken off its node. */
  readonly diagnosis: Diagnosis;
}

function sourceOf(state: ClusterState, { draws, guest, spec }: TaskRecord): string[] {
  const drawn = draws.reduce((sum, { amounts }) => addAmounts(sum, amounts), NO_AMOUNTS);
  const from = draws.map(
    ({ reservation: id }) => `${id} for ${state.reservations.get(id)?.record.role}`,
  );
  return [
    ...(from.length > 0
      ? [
          `It draws ${describeAmounts(drawn)} from reservation ${listed(from)}, and reservations are used first.`,
        ]
      : []),
    ...(guest
      ? [
          `It has joined the process ${spec.process} there, and so takes no CPU or memory of its own.`,
        ]
      : []),
  ];
}

function choiceOf(
  { state, eligible }: Diagnosis,
  own: NodeBook,
  chosen: NodeBook | undefined,
): string {
  const fitting = eligible.filter(({ failed }) => failed === undefined).length;
  if (!chosen)
    return "Placed again now, it would wait: quota is in its way, but nothing is evicted for that.";
  if (fitting === 1) return "It fits on no other node.";
  const rule = eligible.find(({ node }) => node === chosen)?.seat?.reserved
    ? "where it has a reservation to use"
    : state.cluster.settings.strategy === "spread"
      ? `the least full at ${formatPercent(fullness(chosen))} without it`
      : "whose free room best matches its proportions";
  return chosen === own
    ? `Of the ${counted(fitting, "node")} on which it fits, this is still the choice, ${rule}.`
    : `Placed again now, it would go to ${chosen.record.name}, ${rule}, of ${counted(fitting, "node")} on which it fits. Placement never moves a running task; a rebalance does.`;
}

export function* whereaboutsOf(
  state: ClusterState,
  task: TaskRecord & { node: string },
  now: number,
  sight: Sight,
): Steps<Whereabouts> {
  const editing = yield* edit(state, [], now);
  const { draft } = editing;
  yield* sendBack(editing, [task]);
  const lifted = taskAt(draft, task) as TaskRecord;
  // Its waiting siblings would be served first, so for this question it goes before them.
  writeTask(draft, { ...lifted, submission: -1 });
  const again = yield* placed(
    draft,
    now,
    { lastTried: -Infinity },
    {
      workload: task.workload,
      alone: true,
      starts: 1,
    },
  );
  const diagnosis = yield* diagnose(draft, lifted);
  const own = draft.nodes.get(task.node) as NodeBook;
  const verdict = diagnosis.examiner.verdictOn(own);
  const chosen = tasksOf(again.workloads.get(task.workload)).find(
    ({ index }) => index === task.index,
  )?.node;

  const opening = `Task ${task.index} of ${task.workload} runs on ${task.node}`;
  if (task.spec.traits?.bound) {
    const kind = {
      daemon: "a daemon",
      static: "a static pod",
      leaving: "a pod that is being deleted",
    }[task.spec.traits.bound];
    return { diagnosis, sentences: [`${opening}, to which it belongs as ${kind}.`] };
  }
  if (task.pinnedTo !== null) {
    return {
      diagnosis,
      sentences: [`${opening}, as the workload keeps a task on every node that it may use.`],
    };
  }
  const standing = verdict.failed
    ? `It could not start there now, as the node ${describeMiss(draft, lifted, verdict, sight)}, but nothing is evicted for that.`
    : choiceOf(diagnosis, own, draft.nodes.get(chosen ?? ""));
  const by = state.cluster.mode === "observed" ? ", where its own platform put it" : "";
  return { diagnosis, sentences: [`${opening}${by}.`, ...sourceOf(state, task), standing] };
}
