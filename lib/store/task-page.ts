/**
 * The text of a page of tasks. Neighbours are much alike, so each is stored as what sets it apart
 * from the one before, which is mostly just its node.
 */
import type { TaskRecord, TaskSpec } from "@/lib/model/records";
import { specText } from "./specs";

export type Difference = Partial<Omit<TaskRecord, "spec">> & { readonly spec?: string };

/** What the first task of a page is compared with. It has no spec, so that one is always stored. */
const BEFORE_FIRST: Omit<TaskRecord, "spec"> & { readonly spec?: TaskSpec } = {
  workload: "",
  index: -1,
  submission: 0,
  node: null,
  pinnedTo: null,
  draws: [],
  guest: false,
  submittedAt: 0,
  startedAt: null,
};

function unless<Value>(expected: Value, value: Value): Value | undefined {
  return value === expected ? undefined : value;
}

/** `tasks` are of one workload, in the order of their indexes. */
export function encodePage(tasks: readonly TaskRecord[]): string {
  return JSON.stringify(
    tasks.map((task, at): Record<keyof TaskRecord, unknown> => {
      const before = tasks[at - 1] ?? BEFORE_FIRST;
      return {
        workload: unless(before.workload, task.workload),
        index: unless(before.index + 1, task.index),
        submission: unless(before.submission, task.submission),
        spec: task.spec === before.spec ? undefined : specText(task.spec),
        node: unless(before.node, task.node),
        pinnedTo: unless(before.pinnedTo, task.pinnedTo),
        draws: task.draws.length + before.draws.length > 0 ? task.draws : undefined,
        guest: unless(before.guest, task.guest),
        submittedAt: unless(before.submittedAt, task.submittedAt),
        startedAt: unless(before.startedAt, task.startedAt),
      };
    }),
  );
}

export function decodePage(
  page: readonly Difference[],
  readSpec: (text: string) => TaskSpec,
): TaskRecord[] {
  let before = BEFORE_FIRST;
  return page.map(
    ({
      workload = before.workload,
      index = before.index + 1,
      submission = before.submission,
      spec,
      node = before.node,
      pinnedTo = before.pinnedTo,
      draws = before.draws,
      guest = before.guest,
      submittedAt = before.submittedAt,
      startedAt = before.startedAt,
    }) =>
      (before = {
        workload,
        index,
        submission,
        spec: spec === undefined ? (before.spec as TaskSpec) : readSpec(spec),
        node,
        pinnedTo,
        draws,
        guest,
        submittedAt,
        startedAt,
      }),
  );
}
