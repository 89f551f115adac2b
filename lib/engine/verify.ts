/**
 * Audits a plan before it is stored. It adds up the touched nodes and roles again from their task
 * records, and on purpose shares no arithmetic with the books or the placement filters.
 */
import type { TaskKey, TaskRecord } from "@/lib/model/records";
import { parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { Plan } from "./decide";
import type { ClusterState, NodeBook, RoleBook } from "./state";
import { verifyMoves } from "./verify-moves";

class Sums extends Map<string, number> {
  add(resource: string, amount: number): void {
    this.set(resource, this.of(resource) + amount);
  }

  addAll(amounts: Readonly<Record<string, number>>, times: number = 1): void {
    for (const resource in amounts) this.add(resource, times * (amounts[resource] ?? 0));
  }

  /** For `count` tasks like this one. */
  addCharged(task: TaskRecord, amounts: Readonly<Record<string, number>>, count: number = 1): void {
    for (const resource in amounts) {
      const paidByHost = task.guest && (resource === "cpu" || resource === "memory");
      if (!paidByHost) this.add(resource, count * (amounts[resource] ?? 0));
    }
  }

  of(resource: string): number {
    return this.get(resource) ?? 0;
  }
}

type Report = (fault: string) => void;

function compare<Field extends string>(
  accounts: ReadonlyMap<string, Readonly<Record<NoInfer<Field>, number>>>,
  sums: Readonly<Record<Field, Sums>>,
  report: Report,
): void {
  for (const field in sums) {
    for (const resource of new Set([...accounts.keys(), ...sums[field].keys()])) {
      const [booked, summed] = [accounts.get(resource)?.[field] ?? 0, sums[field].of(resource)];
      if (booked !== summed) report(`${field} ${resource} is booked as ${booked}, not ${summed}`);
    }
  }
}

function recordOf(state: ClusterState, { workload, index }: TaskKey): TaskRecord | undefined {
  return state.workloads.get(workload)?.slots[index];
}

function* verifyNode(plan: Plan, node: NodeBook, report: Report): Steps<void> {
  const { base, state, edited } = plan;
  const { name, state: condition } = node.record;
  const earlier = base.nodes.get(name)?.tasks;
  const sums = {
    requested: new Sums(),
    limits: new Sums(),
    reserved: new Sums(),
    drawn: new Sums(),
  };
  const drawnFrom = new Map(node.reservations.map((id) => [id, new Sums()]));
  const ports: { begin: number; end: number }[] = [];

  yield* pace(node.tasks, (task) => {
    // One that it listed before is still in its workload, unless the plan replaces or removes it.
    if (task.node !== name || !(earlier?.has(task) || recordOf(state, task) === task)) {
      report(`it lists a task of ${task.workload} that is not there`);
    }
    sums.requested.addCharged(task, task.spec.requests);
    sums.limits.addCharged(task, task.spec.limits);
    ports.push(...task.spec.ports);
    for (const { reservation, amounts } of task.draws) {
      sums.drawn.addAll(amounts);
      drawnFrom.get(reservation)?.addAll(amounts);
      const owner = state.reservations.get(reservation)?.record.role;
      if (!drawnFrom.has(reservation) || !`${task.spec.role}/`.startsWith(`${owner}/`)) {
        report(`${task.workload} draws on ${reservation}, which is not its to use`);
      }
    }
  });
  for (const [id, drawn] of drawnFrom) {
    const { record, used } = state.reservations.get(id) ?? {};
    sums.reserved.addAll(record?.resources ?? {});
    for (const resource in { ...record?.resources, ...used, ...Object.fromEntries(drawn) }) {
      if (drawn.of(resource) !== (used?.[resource] ?? 0)) report(`${id} misstates its use`);
      if (drawn.of(resource) > (record?.resources[resource] ?? 0)) report(`${id} is overdrawn`);
    }
  }
  compare(node.accounts, sums, report);

  ports.sort((one, two) => one.begin - two.begin);
  if (ports.some(({ begin }, at) => begin <= (ports[at - 1]?.end ?? 0))) {
    report("two tasks hold one port");
  }

  const unplaced = edited.nodes.get(name);
  const mayHold =
    condition === "active" ? Infinity : condition === "cordoned" ? unplaced?.tasks.size : 0;
  if (node.tasks.size > (mayHold ?? 0)) report(`it has taken tasks while ${condition}`);
  node.accounts.forEach(({ hardCeiling, reserved, drawn }, resource) => {
    const before = unplaced?.accounts.get(resource) ?? { requested: 0, drawn: 0 };
    const requested = sums.requested.of(resource);
    if (requested > Math.max(hardCeiling, before.requested)) {
      report(`placement has taken ${resource} past its capacity`);
    }
    if (requested - drawn > Math.max(hardCeiling - reserved, before.requested - before.drawn)) {
      report(`placement has taken reserved ${resource}`);
    }
  });
}

interface RoleSums {
  readonly role: RoleBook;
  readonly sums: Record<"requested" | "limits" | "waiting" | "idleReserved", Sums>;
  running: number;
  pending: number;
}

function addTasks(total: RoleSums, task: TaskRecord | undefined, count: number): void {
  if (task?.node === null) {
    total.pending += count;
    total.sums.waiting.addAll(task.spec.requests, count);
  } else if (task) {
    total.running += count;
    total.sums.requested.addCharged(task, task.spec.requests, count);
    total.sums.limits.addCharged(task, task.spec.limits, count);
  }
}

/** Neighbours that count the same are added together. */
function addWorkload(total: RoleSums, slots: readonly (TaskRecord | undefined)[]): void {
  let like: TaskRecord | undefined;
  let count = 0;
  for (const task of slots) {
    if (!task) continue;
    if (task.spec !== like?.spec || task.guest !== like.guest || !task.node !== !like.node) {
      addTasks(total, like, count);
      like = task;
      count = 0;
    }
    count++;
  }
  addTasks(total, like, count);
}

/**
 * Each touched role is summed from its own records and its children's books. A touched child is
 * summed in its turn, and an untouched one was right before.
 */
function* sumRoles(state: ClusterState, roles: readonly RoleBook[]): Steps<RoleSums[]> {
  const byPath = new Map<string, RoleSums>();
  for (const role of roles) {
    const [requested, limits, waiting, idleReserved] = [
      new Sums(),
      new Sums(),
      new Sums(),
      new Sums(),
    ];
    const sums = { requested, limits, waiting, idleReserved };
    const total = { role, sums, running: 0, pending: 0 };
    byPath.set(role.path, total);
    yield* pace(role.workloads, (name) =>
      addWorkload(total, state.workloads.get(name)?.slots ?? []),
    );
    yield;
  }
  for (const { record, used } of state.reservations.values()) {
    const idle = byPath.get(record.role)?.sums.idleReserved;
    if (!idle || state.nodes.get(record.node)?.record.state !== "active") continue;
    idle.addAll(record.resources);
    idle.addAll(used, -1);
  }
  for (const child of state.roles.values()) {
    const total = child.path === ROOT_ROLE ? undefined : byPath.get(parentOf(child.path));
    if (!total) continue;
    total.running += child.running;
    total.pending += child.pending;
    child.accounts.forEach((account, resource) => {
      total.sums.requested.add(resource, account.requested);
      total.sums.limits.add(resource, account.limits);
      total.sums.waiting.add(resource, account.waiting);
      total.sums.idleReserved.add(resource, account.idleReserved);
    });
  }
  return [...byPath.values()];
}

function verifyRole(plan: Plan, { role, sums, running, pending }: RoleSums, report: Report): void {
  compare(role.accounts, sums, report);
  if (role.running !== running || role.pending !== pending) report("its tasks are miscounted");
  if (plan.state.cluster.settings.quotaCountsPending) return;
  for (const [resource, limit] of Object.entries(role.record?.quotas.at(-1)?.limit ?? {})) {
    const before = plan.edited.roles.get(role.path)?.accounts.get(resource);
    const allowed = Math.max(limit, (before?.requested ?? 0) + (before?.idleReserved ?? 0));
    if (sums.requested.of(resource) + sums.idleReserved.of(resource) > allowed) {
      report(`placement has taken ${resource} past its limit`);
    }
  }
}

/** What is wrong with the plan. Anything at all is a bug of ours, and the plan must not be stored. */
export function* verify(plan: Plan): Steps<string[]> {
  const { base, state } = plan;
  const faults: string[] = [];
  const paths = new Set(state.roles.differencesFrom(base.roles).map(({ key }) => key));
  yield* pace(plan.changes.tasks.put, (task) => {
    paths.add(task.spec.role);
    if (task.node !== null && !state.nodes.get(task.node)?.tasks.has(task)) {
      faults.push(`node ${task.node}: it does not list a task of ${task.workload}`);
    }
  });
  for (const keys of [plan.changes.tasks.put, plan.changes.tasks.remove]) {
    yield* pace<TaskKey>(keys, (key) => {
      const old = recordOf(base, key);
      if (old?.node && state.nodes.get(old.node)?.tasks.has(old)) {
        faults.push(`node ${old.node}: it lists a task of ${old.workload} that is not there`);
      }
    });
  }
  yield* pace(plan.changes.workloads.put, ({ name, role }) => {
    if (state.roles.get(role)?.workloads.has(name)) return;
    faults.push(`role "${role}": it does not list ${name}`);
  });
  for (const rebalancing of plan.rebalancings) yield* verifyMoves(rebalancing, faults);
  const names = new Set<string>();
  yield* pace(state.nodes.eachDifferenceFrom(base.nodes), ({ key }) => names.add(key));
  yield* pace(state.reservations.eachDifferenceFrom(base.reservations), ({ after }) => {
    if (after) names.add(after.record.node);
  });
  for (const name of names) {
    const node = state.nodes.get(name);
    if (node) yield* verifyNode(plan, node, (fault) => faults.push(`node ${name}: ${fault}`));
    yield;
  }
  const roles = [...paths].flatMap((path) => state.roles.get(path) ?? []);
  yield* pace(yield* sumRoles(state, roles), (total) => {
    verifyRole(plan, total, (fault) => faults.push(`role "${total.role.path}": ${fault}`));
  });
  return faults;
}
