/**
 * A cluster as someone with a subtree grant may see it. Every view reads such a state as it does any
 * other, and so cannot give a name that is not in it. The nodes and the totals are true, with all
 * other work as `OTHERS`. A view that must run the engine goes `behind` it, and keeps to the sight.
 */
import { tasksOf } from "@/lib/engine/read";
import {
  type ClusterState,
  emptyState,
  fork,
  type NodeBook,
  type ReservationBook,
} from "@/lib/engine/state";
import { TaskSet } from "@/lib/engine/task-set";
import { type Effect, type Effects, tasksIn } from "@/lib/model/audit";
import type { Claim, TaskRecord, TaskSpec } from "@/lib/model/records";
import { covers, isWhole, mayName, OTHERS, type Sight, WHOLE_SIGHT } from "@/lib/model/sight";

interface SeenState extends ClusterState {
  readonly behind: { readonly whole: ClusterState; readonly sight: Sight };
}

export function behind(state: ClusterState): SeenState["behind"] {
  return (state as Partial<SeenState>).behind ?? { whole: state, sight: WHOLE_SIGHT };
}

function remembering<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

/** The constraint and tolerations stay for the node's findings, which do not quote them. */
const anonymousSpec = remembering(
  ({ requests, limits, capped, ports, constraint, tolerations, process }: TaskSpec): TaskSpec => ({
    role: OTHERS,
    requests,
    limits,
    capped,
    ports,
    constraint,
    tolerations,
    process: process && OTHERS,
  }),
);

const anonymousTask = remembering((task: TaskRecord): TaskRecord => ({
  ...task,
  workload: OTHERS,
  spec: anonymousSpec(task.spec),
}));

function nodeSeen(node: NodeBook, sight: Sight): NodeBook {
  const tasks = [...node.tasks].map((task) =>
    covers(sight, task.spec.role) ? task : anonymousTask(task),
  );
  return { ...node, tasks: new TaskSet(tasks) };
}

/** Most nodes run none of one team's work, and look the same to all such teams for many revisions. */
const anonymousNode = remembering((node: NodeBook) => nodeSeen(node, []));

function reservationSeen({ record, used }: ReservationBook, sight: Sight): ReservationBook {
  const { node, resources, ports, createdAt, expiresAt, idleSince } = record;
  const claimSeen = ({ role, kind, labels, principal }: Claim): Claim =>
    covers(sight, role)
      ? { role, kind, labels, principal }
      : { role: mayName(sight, role) ? role : OTHERS, kind, labels: {} };
  const claims = { ...claimSeen(record), refines: record.refines?.map(claimSeen) };
  if (covers(sight, record.role)) return { record: { ...record, ...claims }, used };
  const identity = mayName(sight, record.role) ? { id: record.id, idleSince } : { id: OTHERS };
  return { record: { ...identity, ...claims, node, resources, ports, createdAt, expiresAt }, used };
}

const anonymousReservation = remembering((one: ReservationBook) => reservationSeen(one, []));

/** Such a one is there only to account for its node's room. */
export function isAnonymous({ record }: ReservationBook): boolean {
  return record.id === OTHERS;
}

function project(whole: ClusterState, sight: Sight): SeenState {
  const { nodes, roles, reservations, workloads } = fork(emptyState(whole.cluster));
  const hosts = new Set<string | null>();
  for (const role of whole.roles.values()) {
    if (!mayName(sight, role.path)) continue;
    const names = covers(sight, role.path) ? role.workloads : new Set<string>();
    roles.set(role.path, { ...role, workloads: names });
    for (const name of names) {
      const workload = whole.workloads.get(name);
      if (workload) workloads.set(name, workload);
      for (const { node } of tasksOf(workload)) hosts.add(node);
    }
  }
  for (const node of whole.nodes.values()) {
    nodes.set(
      node.record.name,
      hosts.has(node.record.name) ? nodeSeen(node, sight) : anonymousNode(node),
    );
  }
  for (const one of whole.reservations.values()) {
    const isKnown = mayName(sight, one.record.role);
    reservations.set(
      one.record.id,
      isKnown ? reservationSeen(one, sight) : anonymousReservation(one),
    );
  }
  return {
    cluster: whole.cluster,
    room: whole.room,
    taintedNodes: whole.taintedNodes,
    isAtRest: false,
    nodes,
    roles,
    reservations,
    workloads,
    behind: { whole, sight },
  };
}

const SIGHTS_KEPT = 16;
const projections = remembering((_whole: ClusterState) => new Map<string, SeenState>());

export function seenBy(whole: ClusterState, sight: Sight): ClusterState {
  if (isWhole(sight)) return whole;
  const [known, key] = [projections(whole), sight.join(" ")];
  let seen = known.get(key);
  if (!seen) {
    if (known.size === SIGHTS_KEPT) known.clear();
    known.set(key, (seen = project(whole, sight)));
  }
  return seen;
}

/** Those in sight, then one for all the rest. */
export function effectListSeen(effects: readonly Effect[], sight: Sight): Effect[] {
  const own = effects.filter(({ role }) => covers(sight, role));
  const count = tasksIn(effects) - tasksIn(own);
  return count > 0 ? [...own, { workload: OTHERS, role: OTHERS, count }] : own;
}

export function effectsSeen({ started, stopped, moved }: Effects, sight: Sight): Effects {
  const seen = (effects: readonly Effect[]): Effect[] => effectListSeen(effects, sight);
  return { started: seen(started), stopped: seen(stopped), moved: seen(moved) };
}
