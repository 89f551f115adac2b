/** Fixes that find room in the cluster as it is: on a node that is out of service, or owed to another role. */
import { addAmounts, amountOf, amountsFrom, isNothing } from "@/lib/model/amounts";
import { describeAmounts } from "@/lib/model/format";
import { compareText } from "@/lib/model/order";
import { putNodeOf, withOwnLabels } from "@/lib/model/restate";
import { isWithin } from "@/lib/model/role-path";
import { owedBelow } from "../explain/creditors";
import type { Diagnosis } from "../explain/diagnosis";
import { isActive, nodeAccount, quotaOf } from "../read";
import { NO_PROPOSAL, type Proposal, proposing, withQuota, writtenCapacity } from "./proposal";

export function activations({ examiner, verdicts }: Diagnosis): Proposal[] {
  return verdicts
    .filter(({ node }) => !isActive(node) && !examiner.verdictIfActive(node).failed)
    .map(({ node }) => node.record)
    .sort(
      (one, two) =>
        Number(one.state === "down") - Number(two.state === "down") ||
        compareText(one.name, two.name),
    )
    .slice(0, 1)
    .map(({ name, state }) =>
      proposing({
        summary: `make ${name} active, which is ${state} now`,
        commands: [{ type: "setNodeState", node: name, state: "active" }],
      }),
    );
}

/** Takes what is short from the roles that are owed the most. */
export function lowerGuarantees({
  state,
  examiner: { task },
  seat,
  breaches,
}: Diagnosis): Proposal[] {
  let proposal = NO_PROPOSAL;
  for (const { obstacle, role: holder, resource, short } of seat ? breaches : []) {
    if (obstacle !== "held") continue;
    const below = owedBelow(state, resource);
    const reduce = (parent: string, amount: number): number => {
      let rest = amount;
      for (const { role, owed, unmet } of below(parent)) {
        if (rest <= 0) break;
        if (isWithin(task.spec.role, role)) {
          rest -= reduce(role, rest);
          continue;
        }
        const kept = Math.max(0, owed - rest);
        const [old, quota] = [
          quotaOf(state, role),
          proposal.quotas.get(role) ?? quotaOf(state, role),
        ];
        const lowered = amountOf(old.guarantee, resource) - (unmet - kept);
        if (lowered < amountOf(quota.guarantee, resource)) {
          proposal = withQuota(proposal, role, {
            ...quota,
            guarantee: { ...quota.guarantee, [resource]: lowered },
          });
        }
        reduce(role, below(role).reduce((sum, child) => sum + child.owed, 0) - kept);
        rest -= owed - kept;
      }
      return amount - rest;
    };
    reduce(holder, short);
  }
  return proposal.quotas.size > 0 ? [proposal] : [];
}

/** For a task that no new node would take. */
export function enlargements({ state, eligible, seat }: Diagnosis): Proposal[] {
  return (seat ? [] : eligible.slice(0, 1)).flatMap(({ node, lacks }) => {
    if (isNothing(lacks)) return [];
    const { record } = node;
    const needed = amountsFrom(Object.keys(lacks), (name) => {
      const { capacity, reserved, requested, drawn } = nodeAccount(node, name);
      return Math.max(capacity, reserved + requested - drawn) + amountOf(lacks, name);
    });
    const capacity = writtenCapacity(state, needed);
    const machine = amountsFrom(Object.keys(record.machine), (name) =>
      Math.max(amountOf(record.machine, name), amountOf(capacity, name)),
    );
    const present = amountsFrom(Object.keys(lacks), (name) => nodeAccount(node, name).capacity);
    return proposing({
      summary: `give ${record.name} ${describeAmounts(addAmounts(needed, present, -1))} more`,
      commands: withOwnLabels(
        putNodeOf({ ...record, machine, capacity: { ...record.capacity, ...capacity } }),
        state.cluster.nodeTypes,
      ),
    });
  });
}
