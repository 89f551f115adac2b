/** Adds up each touched node again from its tasks and reservations. */
import type { TaskKey, TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import type { Plan } from "../decide";
import { taskAt } from "../read";
import type { NodeBook } from "../state";
import { compare, type Report, Sums } from "./sums";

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
    if (task.node !== name || !(earlier?.has(task) || taskAt(state, task) === task)) {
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

export function* verifyNodes(plan: Plan, faults: string[]): Steps<void> {
  const { base, state } = plan;
  const { put, remove } = plan.changes.tasks;
  const lists = (task: TaskRecord): boolean =>
    task.node !== null && state.nodes.get(task.node)?.tasks.has(task) === true;
  yield* pace(put, (task) => {
    if (task.node === null || lists(task)) return;
    faults.push(`node ${task.node}: it does not list a task of ${task.workload}`);
  });
  for (const keys of [put, remove]) {
    yield* pace<TaskKey>(keys, (key) => {
      const old = taskAt(base, key);
      if (!old || !lists(old)) return;
      faults.push(`node ${old.node}: it lists a task of ${old.workload} that is not there`);
    });
  }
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
}
