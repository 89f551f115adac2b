/** For a file that gives what each agent has in use, but no tasks: a task to stand for that use. */
import {
  holdingBeyond,
  commonHolding,
  holdsNothing,
  joinHoldings,
  NO_HOLDING,
} from "@/lib/model/holdings";
import { portsOverlap } from "@/lib/model/ports";
import type { Holding } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { Agent, Framework, Task } from "./reported";
import type { Pool } from "./resources";

type Use = Holding & { readonly role: string; readonly pools?: readonly Pool[] };

function allocatedUses(allocated: NonNullable<Agent["allocated"]>): Use[] {
  const roleOf = ({ user, stack }: (typeof allocated)[number]): string =>
    user ?? stack.at(-1)?.role ?? DEFAULT_ROLE;
  return [...new Set(allocated.map(roleOf))].map((role) => {
    const pools = allocated.filter((pool) => roleOf(pool) === role);
    return { ...pools.reduce(joinHoldings, NO_HOLDING), role, pools };
  });
}

/** A reservation is taken to be in use if one of its ports is, if the rest is too small, or if it is named for a framework there. */
function likelyUses(agent: Agent, frameworks: readonly Framework[]): Use[] {
  let rest: Holding = { resources: agent.used ?? {}, ports: agent.usedPorts };
  const unreserved = holdingBeyond(agent.total, agent.reserved.reduce(joinHoldings, NO_HOLDING));
  const uses = agent.reserved.flatMap((pool): Use[] => {
    const role = pool.stack.at(-1)?.role ?? DEFAULT_ROLE;
    const isUsed =
      portsOverlap(pool.ports, rest.ports) ||
      frameworks.some(({ name }) => role.replace(/[-_]role$/, "") === name);
    const part = commonHolding(isUsed ? rest : holdingBeyond(rest, unreserved), pool);
    rest = holdingBeyond(rest, part);
    return [{ ...part, role }];
  });
  return [...uses, { ...rest, role: DEFAULT_ROLE }];
}

export function standInsFor(
  agents: readonly Agent[],
  frameworks: ReadonlyMap<string, Framework>,
): Task[] {
  return agents.flatMap((agent) => {
    const present = agent.frameworkIds.flatMap((id) => frameworks.get(id) ?? []);
    const uses = agent.allocated ? allocatedUses(agent.allocated) : likelyUses(agent, present);
    return uses
      .filter((use) => !holdsNothing(use))
      .map(({ role, pools, resources, ports }): Task => ({
        ...{ id: agent.id, name: `all tasks as ${role}`, agentId: agent.id, role, pools },
        frameworkId: present.length === 1 ? (present[0]?.id ?? "") : "",
        resources: { resources, ports, skipped: [] },
        ...{
          state: "TASK_RUNNING",
          executorId: undefined,
          limits: {},
          labels: {},
          startedAt: undefined,
        },
      }));
  });
}
