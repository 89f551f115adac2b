/** Tasks and executors to workloads. */
import { addAmounts, amountOf, type Limits, UNLIMITED } from "@/lib/model/amounts";
import { isSameData } from "@/lib/model/equal";
import { holdsNothing, joinHoldings } from "@/lib/model/holdings";
import type { ObservedTask, ObservedWorkload } from "@/lib/model/observation";
import { compareText } from "@/lib/model/order";
import { NO_PORTS } from "@/lib/model/ports";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { asName, UniqueNames } from "../names";
import type { Omissions } from "../omissions";
import type { Host } from "./agents";
import type { Framework, Holder, Task, Work } from "./reported";
import { Seating } from "./seating";

const HOLDING = ["STAGING", "STARTING", "RUNNING", "KILLING"].map((state) => `TASK_${state}`);
const ENDED = /^TASK_(FINISHED|FAILED|KILLED|LOST|ERROR|DROPPED|GONE|GONE_BY_OPERATOR)$/;
const UUID = "[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}";
const POD_TASK = new RegExp(`^(.+)\\.instance-${UUID}\\.(?!_app)([^.]+)(?:\\.\\d+)?$`);
const INSTANCE_SUFFIX = new RegExp(`(?:\\.|__)${UUID}$`);

/** Marathon's pods name their tasks by container alone, and its early versions by id. */
function nameOf({ id, name }: Holder): string {
  const [, pod, container] = POD_TASK.exec(id) ?? [];
  return pod ? `${pod}/${container}` : (name || id).replace(INSTANCE_SUFFIX, "");
}

/** Those that hold resources, on an agent that the files list. */
export function liveWork(
  { tasks, executors }: Work,
  agentIds: ReadonlySet<string>,
  omissions: Omissions,
): Work {
  const hasAgent = (holder: Holder): boolean => {
    if (agentIds.has(holder.agentId)) return true;
    omissions.add("What runs on an agent that the file does not list is left out", nameOf(holder));
    return false;
  };
  const holds = (task: Task): boolean => {
    if (HOLDING.includes(task.state)) return true;
    if (!ENDED.test(task.state)) omissions.add(`A task in ${task.state} is left out`, nameOf(task));
    return false;
  };
  return { tasks: tasks.filter(holds).filter(hasAgent), executors: executors.filter(hasAgent) };
}

function executorKey({ agentId, frameworkId }: Holder, id: string): string {
  return JSON.stringify([agentId, frameworkId, id]);
}

type Shape = Pick<ObservedWorkload["record"], "requests" | "limits" | "containers">;

/** An executor's resources come on top of its tasks', so its first task carries them, as a container. */
function shapeOf(task: Task, executor: Holder | undefined): Shape {
  const requests = task.resources.resources;
  const limits: Limits = Object.fromEntries(
    Object.entries(task.limits).map(([name, limit]) => [
      name,
      limit === UNLIMITED ? limit : Math.max(limit, amountOf(requests, name)),
    ]),
  );
  if (!executor) return { requests, limits, containers: [] };
  const overhead = executor.resources.resources;
  // With a zero for what it does not ask, neither is taken to be uncapped in it.
  const none = Object.fromEntries(
    Object.keys(addAmounts(requests, overhead)).map((name) => [name, 0]),
  );
  const containers = [
    { name: "task", requests: { ...none, ...requests }, limits },
    { name: "executor", requests: { ...none, ...overhead }, limits: {} },
  ];
  return { requests: {}, limits: {}, containers };
}

/** Each task with its executor, if it is that one's first; then the executors that have no task. */
function* pairsOf({ tasks, executors }: Work): Generator<[Task, Holder | undefined]> {
  const unclaimed = new Map(
    executors
      .filter(({ resources }) => !holdsNothing(resources))
      .map((one) => [executorKey(one, one.id), one]),
  );
  for (const task of tasks.toSorted((one, two) => compareText(one.id, two.id))) {
    const key = executorKey(task, task.executorId || task.id);
    yield [task, unclaimed.get(key)];
    unclaimed.delete(key);
  }
  for (const executor of unclaimed.values()) {
    const name = `${nameOf(executor)} executor`;
    const rest = { state: "", executorId: undefined, limits: {}, labels: {}, startedAt: undefined };
    yield [{ ...executor, id: name, name, ...rest }, undefined];
  }
}

export function* workloadsOf(
  work: Work,
  hosts: ReadonlyMap<string, Host>,
  frameworks: ReadonlyMap<string, Framework>,
  omissions: Omissions,
): Steps<ObservedWorkload[]> {
  const schedulers = new Set([...frameworks.values()].map(({ name }) => name));
  const seatings = new Map([...hosts].map(([id, host]) => [id, new Seating(host)]));
  const groups = new Map<string, ObservedWorkload & { tasks: ObservedTask[] }>();
  const names = new UniqueNames();

  yield* pace(pairsOf(work), ([task, executor]) => {
    const framework = frameworks.get(task.frameworkId);
    const role = task.role ?? executor?.role ?? framework?.role ?? DEFAULT_ROLE;
    const title = [framework?.name, nameOf(task)].filter(Boolean).join("/");
    const shape = shapeOf(task, executor);
    let group = groups.get(`${role} ${title}`);
    if (!group) {
      const hosted = [
        task.labels.DCOS_PACKAGE_FRAMEWORK_NAME,
        task.labels.DCOS_SERVICE_NAME,
        task.name,
      ].find((name) => name && name !== framework?.name && schedulers.has(name));
      const record = {
        ...{ name: names.take(title), role, ...shape, ports: NO_PORTS },
        ...(framework?.name && { scheduler: asName(framework.name) }),
        ...(hosted && { hostsScheduler: asName(hosted) }),
      };
      groups.set(`${role} ${title}`, (group = { record, tasks: [] }));
    }

    const seating = seatings.get(task.agentId) as Seating;
    const whole = executor ? joinHoldings(task.resources, executor.resources) : task.resources;
    const ports = seating.hold(whole.ports);
    const { name } = group.record;
    if (!isSameData(ports, whole.ports)) {
      omissions.add(
        "A port that another task on the agent also holds is counted for that one",
        name,
      );
    }
    for (const one of task.resources.skipped)
      omissions.add(`The resource "${one}" is left out`, name);
    group.tasks.push({
      node: (hosts.get(task.agentId) as Host).node.name,
      own: { ...shape, ports },
      draws: seating.draw(role, whole.resources, task.pools?.concat(executor?.pools ?? [])),
      startedAt: task.startedAt,
    });
  });
  return [...groups.values()];
}
