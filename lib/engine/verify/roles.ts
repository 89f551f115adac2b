/** Adds up again each role whose totals have changed, or should have. */
import { isSameData } from "@/lib/model/equal";
import type { TaskKey, TaskRecord } from "@/lib/model/records";
import { lineageOf, parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import type { Plan } from "../decide";
import { taskAt } from "../read";
import type { ClusterState, RoleBook } from "../state";
import { compare, type Report, Sums } from "./sums";

interface RoleSums {
  readonly role: RoleBook;
  readonly sums: Record<"requested" | "limits" | "waiting" | "idleReserved", Sums>;
  running: number;
  pending: number;
}

function countAlike(one: TaskRecord, two: TaskRecord | undefined): boolean {
  return one.spec === two?.spec && one.guest === two.guest && !one.node === !two.node;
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
    if (!countAlike(task, like)) {
      addTasks(total, like, count);
      like = task;
      count = 0;
    }
    count++;
  }
  addTasks(total, like, count);
}

/**
 * Each role is summed from its own records and its children's books. A child is either summed in
 * its turn, or stands as it did, and was right before.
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

function saysTheSame(one: RoleBook, two: RoleBook | undefined): boolean {
  return (
    one.workloads === two?.workloads &&
    one.running === two.running &&
    one.pending === two.pending &&
    one.accounts.size === two.accounts.size &&
    [...one.accounts].every(([name, account]) => isSameData(account, two.accounts.get(name)))
  );
}

/** With their ancestors. A task that has only moved counts for its role as it did. */
function* rolesToSum({ base, state, changes }: Plan): Steps<RoleBook[]> {
  const paths = new Set<string>();
  yield* pace(state.roles.eachDifferenceFrom(base.roles), ({ key, before, after }) => {
    if (!after || !saysTheSame(after, before)) paths.add(key);
  });
  yield* pace(changes.tasks.put, (task) => {
    const old = taskAt(base, task);
    if (!countAlike(task, old)) paths.add(task.spec.role).add((old ?? task).spec.role);
  });
  yield* pace(changes.tasks.remove, (key: TaskKey) => {
    paths.add(taskAt(base, key)?.spec.role ?? ROOT_ROLE);
  });
  yield* pace(state.reservations.eachDifferenceFrom(base.reservations), ({ before, after }) => {
    for (const book of [before, after]) if (book) paths.add(book.record.role);
  });
  // Only on an active node does an idle reservation count.
  yield* pace(changes.nodes.put, ({ name }) => {
    for (const id of state.nodes.get(name)?.reservations ?? [])
      paths.add(state.reservations.get(id)?.record.role ?? ROOT_ROLE);
  });
  return [...new Set([...paths].flatMap(lineageOf))].flatMap((path) => state.roles.get(path) ?? []);
}

function verifyLimits(role: RoleBook, unplaced: RoleBook | undefined, report: Report): void {
  const consumedBy = (book: RoleBook | undefined, resource: string): number => {
    const { requested = 0, idleReserved = 0 } = book?.accounts.get(resource) ?? {};
    return requested + idleReserved;
  };
  for (const [resource, limit] of Object.entries(role.record?.quotas.at(-1)?.limit ?? {})) {
    if (consumedBy(role, resource) > Math.max(limit, consumedBy(unplaced, resource))) {
      report(`placement has taken ${resource} past its limit`);
    }
  }
}

export function* verifyRoles(plan: Plan, faults: string[]): Steps<void> {
  const { state, edited } = plan;
  const reportOn =
    (path: string): Report =>
    (fault) =>
      faults.push(`role "${path}": ${fault}`);
  yield* pace(plan.changes.workloads.put, ({ name, role }) => {
    if (!state.roles.get(role)?.workloads.has(name)) reportOn(role)(`it does not list ${name}`);
  });
  const totals = yield* sumRoles(state, yield* rolesToSum(plan));
  yield* pace(totals, ({ role, sums, running, pending }) => {
    const report = reportOn(role.path);
    compare(role.accounts, sums, report);
    if (role.running !== running || role.pending !== pending) report("its tasks are miscounted");
  });
  if (state.cluster.settings.quotaCountsPending) return;
  yield* pace(state.roles.eachDifferenceFrom(edited.roles), ({ key, before, after }) => {
    if (after) verifyLimits(after, before, reportOn(key));
  });
}
