/** Running work, as the tasks of one framework: Apportion itself. A task that waits is unknown to Mesos. */
import { namedRoles, roleAccount, tasksOf } from "@/lib/engine/read";
import type { ClusterState, NodeBook, RoleBook } from "@/lib/engine/state";
import { type Amounts, amountOf, amountsFrom, toPublic } from "@/lib/model/amounts";
import { mesosName } from "@/lib/model/mesos-names";
import { compareText } from "@/lib/model/order";
import { NO_PORTS } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { holdingOf, taskPools } from "./pools";
import { flatResources, resourceList, scalarList, unlessEmpty } from "./resources";

export const FRAMEWORK_ID = "apportion";
const RUNNING = "TASK_RUNNING";

/** What the subtree's running tasks request. */
export function allocatedTo(role: RoleBook | undefined): Amounts {
  return amountsFrom(
    [...(role?.accounts.keys() ?? [])],
    (name) => roleAccount(role, name).requested || undefined,
  );
}

function* runningTasks(state: ClusterState): Generator<[TaskRecord, NodeBook]> {
  const workloads = state.workloads.values().filter(({ running }) => running > 0);
  for (const workload of workloads.sort((one, two) =>
    compareText(one.record.name, two.record.name),
  )) {
    for (const task of tasksOf(workload)) {
      const node = state.nodes.get(task.node ?? "");
      if (node) yield [task, node];
    }
  }
}

/** Mesos takes a request for the limit too, and has no limit without a request. */
function limitsOf(task: TaskRecord, wrap: (limit: number | string) => unknown): object | undefined {
  const { limits, capped } = task.spec;
  const entries = GOVERNED_RESOURCES.flatMap((name) => {
    const request = amountOf(holdingOf(task).resources, name);
    const limit = capped.includes(name) ? amountOf(limits, name) : Infinity;
    if (request === 0 || limit === request) return [];
    return [
      [mesosName(name), wrap(limit === Infinity ? "Infinity" : toPublic(name, limit))] as const,
    ];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function taskId({ workload, index }: TaskRecord): string {
  return `${workload}.${index}`;
}

/** A task's role is given only on its resources, so one that requests nothing has a zero. */
function nothingFor({ spec }: TaskRecord): object[] {
  return scalarList({ cpu: 0 }).map((zero) => ({ ...zero, allocation_info: { role: spec.role } }));
}

function* tasks(state: ClusterState): Generator<object> {
  for (const [task, node] of runningTasks(state)) {
    const id = { value: taskId(task) };
    yield {
      name: task.workload,
      task_id: id,
      framework_id: { value: FRAMEWORK_ID },
      agent_id: { value: node.record.agentId },
      state: RUNNING,
      resources: unlessEmpty(resourceList(taskPools(state, node, task))) ?? nothingFor(task),
      limits: limitsOf(task, (value) => ({ value })),
      statuses: [{ task_id: id, state: RUNNING, timestamp: (task.startedAt ?? 0) / 1000 }],
    };
  }
}

export function getTasks(state: ClusterState): object {
  return { tasks: tasks(state), unreachable_tasks: [], completed_tasks: [] };
}

function rolesWithWork(state: ClusterState): RoleBook[] {
  const roles = namedRoles(state).filter(({ workloads }) => workloads.size > 0);
  return roles.sort((one, two) => compareText(one.path, two.path));
}

const CONNECTED = { active: true, connected: true, recovered: false };

export function getFrameworks(state: ClusterState): object {
  const roles = rolesWithWork(state);
  const allocated = roles.map((role) => ({
    resources: amountsFrom(
      [...role.accounts.keys()],
      (name) => roleAccount(role, name).ownRequested,
    ),
    ports: NO_PORTS,
    stack: [],
    user: role.path,
  }));
  const framework = {
    framework_info: {
      id: { value: FRAMEWORK_ID },
      name: FRAMEWORK_ID,
      user: "",
      roles: roles.map(({ path }) => path),
      capabilities: [{ type: "MULTI_ROLE" }],
    },
    ...CONNECTED,
    registered_time: { nanoseconds: state.cluster.createdAt * 1e6 },
    allocated_resources: unlessEmpty(resourceList(allocated)),
  };
  return { frameworks: roles.length > 0 ? [framework] : undefined };
}

function* olderTasks(state: ClusterState): Generator<object> {
  for (const [task, node] of runningTasks(state)) {
    yield {
      id: taskId(task),
      name: task.workload,
      framework_id: FRAMEWORK_ID,
      executor_id: "",
      slave_id: node.record.agentId,
      state: RUNNING,
      role: task.spec.role,
      resources: flatResources(holdingOf(task)),
      limits: limitsOf(task, (limit) => limit),
      statuses: [{ state: RUNNING, timestamp: (task.startedAt ?? 0) / 1000 }],
    };
  }
}

/** For `/state`. */
export function* olderFrameworks(state: ClusterState): Generator<object> {
  const roles = rolesWithWork(state).map(({ path }) => path);
  if (roles.length === 0) return;
  const used = flatResources({
    resources: allocatedTo(state.roles.get(ROOT_ROLE)),
    ports: NO_PORTS,
  });
  yield {
    id: FRAMEWORK_ID,
    name: FRAMEWORK_ID,
    ...CONNECTED,
    capabilities: ["MULTI_ROLE"],
    roles,
    registered_time: state.cluster.createdAt / 1000,
    resources: used,
    used_resources: used,
    offered_resources: flatResources({ resources: {}, ports: NO_PORTS }),
    tasks: olderTasks(state),
    executors: [],
    offers: [],
    unreachable_tasks: [],
    completed_tasks: [],
  };
}
