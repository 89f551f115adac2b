/** Books what a platform reports. Nothing is placed, and what has not changed keeps its record. */
import { isSameData } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import type { Observation, ObservedTask, ObservedWorkload } from "@/lib/model/observation";
import type {
  ClusterRecord,
  RecordChanges,
  TableChanges,
  TaskKey,
  TaskRecord,
  TaskSpec,
} from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import { pace, type Steps } from "@/lib/model/steps";
import { specKeyOf } from "./charges";
import { requireWithinLimits } from "./commands/apply";
import { requireAtMost } from "./commands/edit";
import { type Plan, planBetween } from "./decide";
import { noteIdleReservations } from "./idle-clocks";
import { NO_DRAWS } from "./placement/fit";
import { taskCounts, tasksOf } from "./read";
import { applyChanges } from "./records";
import { type ClusterState, fork } from "./state";
import type { ReadonlyTable } from "./table";
import { taskSpecOf } from "./task-spec";

const NO_CHANGES = { put: [], remove: [] };

function* replacing<Value>(
  table: Pick<ReadonlyTable<{ record: Value | undefined }>, "get" | "values">,
  records: readonly Value[] | undefined,
  keyOf: (record: Value) => string,
  removed?: readonly string[],
): Steps<TableChanges<Value>> {
  if (!records) return NO_CHANGES;
  const gone = new Set(
    removed?.filter((key) => table.get(key)?.record) ??
      table.values().flatMap(({ record }) => (record ? [keyOf(record)] : [])),
  );
  const put: Value[] = [];
  yield* pace(records, (record) => {
    gone.delete(keyOf(record));
    if (!isSameData(table.get(keyOf(record))?.record, record)) put.push(record);
  });
  return { put, remove: [...gone] };
}

/** Matches the reported tasks to those on the books, so that an index stays with its task. */
class TaskMatcher {
  readonly put: TaskRecord[] = [];
  readonly remove: TaskKey[] = [];
  private readonly specs = new Map<string, TaskSpec>();

  constructor(
    private readonly base: ClusterState,
    private readonly now: number,
    public lastSubmission: number,
  ) {}

  *match({ record, tasks }: ObservedWorkload): Steps<void> {
    const known = new Map<string, TaskRecord[]>();
    for (const task of tasksOf(this.base.workloads.get(record.name)).reverse()) {
      const key = `${task.node}\0${specKeyOf(task.spec)}`;
      if (!known.get(key)?.push(task)) known.set(key, [task]);
    }
    const taken = new Set<number>();
    const specs = new Map<ObservedTask["own"], TaskSpec>();
    const arrivals: [ObservedTask, TaskSpec][] = [];
    yield* pace(tasks, (task) => {
      const spec =
        specs.get(task.own) ?? this.shared(taskSpecOf({ ...record, ...task.own, replicas: 1 }));
      specs.set(task.own, spec);
      const old = known.get(`${task.node}\0${specKeyOf(spec)}`)?.pop();
      if (!old) return void arrivals.push([task, spec]);
      taken.add(old.index);
      const { draws = NO_DRAWS } = task;
      const startedAt = task.node === null ? null : (task.startedAt ?? old.startedAt);
      // A task is booked against its reservations, so it is booked again along with them.
      if (draws.length + old.draws.length > 0 || startedAt !== old.startedAt) {
        this.put.push({ ...old, draws, startedAt });
      }
    });

    const submission = arrivals.length > 0 ? ++this.lastSubmission : 0;
    let index = 0;
    yield* pace(arrivals, ([{ node, draws = NO_DRAWS, startedAt = this.now }, spec]) => {
      while (taken.has(index)) index++;
      taken.add(index);
      this.put.push({
        workload: record.name,
        index,
        submission,
        spec,
        node,
        pinnedTo: null,
        draws,
        guest: false,
        submittedAt: startedAt,
        startedAt: node === null ? null : startedAt,
      });
    });
    this.drop([...known.values()].flat().filter((task) => !taken.has(task.index)));
  }

  drop(tasks: readonly TaskRecord[]): void {
    for (const { workload, index } of tasks) this.remove.push({ workload, index });
  }

  private shared(spec: TaskSpec): TaskSpec {
    const key = specKeyOf(spec);
    if (!this.specs.has(key)) this.specs.set(key, spec);
    return this.specs.get(key) as TaskSpec;
  }
}

function* changesFor(
  base: ClusterState,
  { platform, feed, gone, settings, roles, contents }: Observation,
  now: number,
): Steps<RecordChanges> {
  const matcher = new TaskMatcher(base, now, base.cluster.lastSubmission);
  for (const workload of contents?.workloads ?? []) {
    requireAtMost(workload.tasks.length, LIMITS.replicas, "replicas of a workload");
    yield* matcher.match(workload);
    yield;
  }
  const workloads = yield* replacing(
    base.workloads,
    contents?.workloads.map(({ record, tasks }) => ({ ...record, replicas: tasks.length })),
    ({ name }) => name,
    gone?.workloads,
  );
  yield* pace(workloads.remove, (name) => matcher.drop(tasksOf(base.workloads.get(name))));
  const reservations = contents?.reservations.map((record) => {
    const old = base.reservations.get(record.id)?.record;
    const times = { createdAt: old?.createdAt, idleSince: old?.idleSince };
    return old && isSameData(old, { ...record, ...times }) ? old : { ...record, createdAt: now };
  });
  const cluster: ClusterRecord = {
    ...base.cluster,
    mode: "observed",
    mirror: {
      platform,
      at: contents ? now : (base.cluster.mirror?.at ?? now),
      ...(feed && { feed }),
    },
    settings: { ...DEFAULT_SETTINGS, ...settings },
    nodeTypes: [],
    revision: base.cluster.revision + 1,
    lastSubmission: matcher.lastSubmission,
    lastReservation: Math.max(base.cluster.lastReservation, reservations?.length ?? 0),
  };
  return {
    cluster,
    nodes: yield* replacing(base.nodes, contents?.nodes, ({ name }) => name, gone?.nodes),
    roles: yield* replacing(base.roles, roles, ({ path }) => path, gone?.roles),
    reservations: yield* replacing(base.reservations, reservations, ({ id }) => id),
    workloads,
    tasks: matcher,
  };
}

/** No task may be left on a node that is not there. */
function* requireHosts(base: ClusterState, { nodes, tasks }: RecordChanges): Steps<void> {
  const [added, removed] = [new Set(nodes.put.map(({ name }) => name)), new Set(nodes.remove)];
  const refuse = ({ workload, node }: TaskRecord): never => {
    throw new Refusal("invalid", `A task of ${workload} is on ${node}, and there is no such node.`);
  };
  yield* pace(tasks.put, (task) => {
    const { node } = task;
    if (node !== null && !added.has(node) && (removed.has(node) || !base.nodes.get(node)))
      refuse(task);
  });
  if (removed.size === 0) return;
  const keyOf = ({ index, workload }: TaskKey): string => `${index} ${workload}`;
  const leaving = new Set([...tasks.remove, ...tasks.put].map(keyOf));
  yield* pace(removed, (name) => {
    for (const task of base.nodes.get(name)?.tasks ?? [])
      if (!leaving.has(keyOf(task))) refuse(task);
  });
}

export function* decideObservation(
  base: ClusterState,
  observation: Observation,
  now: number,
): Steps<Plan> {
  const changes = yield* changesFor(base, observation, now);
  yield* requireHosts(base, changes);
  const state = fork(yield* applyChanges(base, changes));
  requireWithinLimits(state);
  const { running, pending } = taskCounts(state);
  requireAtMost(running + pending, LIMITS.tasks, "tasks in a cluster");
  yield* noteIdleReservations(base, state, now);
  return yield* planBetween(base, state, state);
}
