/** Roles, with their weights and quotas. */
import {
  consumed,
  isActive,
  namedRoles,
  quotaInForce,
  roleAccount,
  tasksOf,
  weightOf,
} from "@/lib/engine/read";
import { idleHolding } from "@/lib/engine/stacks";
import type { ClusterState, NodeBook, RoleBook } from "@/lib/engine/state";
import {
  addAmounts,
  type Amounts,
  amountsFrom,
  NO_AMOUNTS,
  resourcesIn,
} from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { Quota } from "@/lib/model/records";
import { scaleOf, STANDARD_RESOURCES } from "@/lib/model/resources";
import { lineageOf } from "@/lib/model/role-path";
import { allocatedTo, FRAMEWORK_ID } from "./frameworks";
import { portCount, quantities, scalarList, scalarMap, unlessEmpty } from "./resources";

function rolesInOrder(state: ClusterState): RoleBook[] {
  return namedRoles(state).sort((one, two) => compareText(one.path, two.path));
}

/** Undefined also while a temporary quota of nothing hides another. */
export function quotaOf(role: RoleBook | undefined): Quota | undefined {
  const quota = quotaInForce(role?.record);
  return quota && resourcesIn(quota.guarantee, quota.limit).length > 0 ? quota : undefined;
}

export function weightInfos(state: ClusterState): object[] {
  return rolesInOrder(state).flatMap(({ path, record }) =>
    record?.weight === undefined ? [] : [{ weight: record.weight, role: path }],
  );
}

export function quotaStatus(state: ClusterState): object {
  const quotas = rolesInOrder(state).flatMap((role) => {
    const quota = quotaOf(role);
    return quota ? [{ role: role.path, ...quota }] : [];
  });
  return {
    infos: unlessEmpty(
      quotas.map(({ role, guarantee }) => ({
        role,
        guarantee: unlessEmpty(scalarList(guarantee)),
      })),
    ),
    configs: unlessEmpty(
      quotas.map(({ role, guarantee, limit }) => ({
        role,
        guarantees: scalarMap(guarantee),
        limits: scalarMap(limit),
      })),
    ),
  };
}

function frameworksOf({ workloads }: RoleBook): string[] {
  return workloads.size > 0 ? [FRAMEWORK_ID] : [];
}

export function getRoles(state: ClusterState): object {
  const roles = rolesInOrder(state).map((role) => {
    const allocated = allocatedTo(role);
    return {
      name: role.path,
      weight: weightOf(role),
      frameworks: unlessEmpty(frameworksOf(role).map((value) => ({ value }))),
      resources: unlessEmpty(
        scalarList(amountsFrom(STANDARD_RESOURCES, (name) => allocated[name])),
      ),
    };
  });
  return { roles: unlessEmpty(roles) };
}

/** Amounts that the books do not keep by role, summed up the tree. */
class SubtreeSums extends Map<string, Amounts> {
  add(role: string, amounts: Amounts): void {
    for (const path of lineageOf(role)) this.set(path, addAmounts(this.of(path), amounts));
  }

  of(path: string): Amounts {
    return this.get(path) ?? NO_AMOUNTS;
  }
}

/** `/roles` counts ports as it does any scalar. */
function countOf(ports: number): Amounts {
  return { ports: ports * scaleOf("ports") };
}

/** For the older `/roles`. */
export function olderRoles(state: ClusterState): object {
  const [reserved, usedPorts, idlePorts] = [
    new SubtreeSums(),
    new SubtreeSums(),
    new SubtreeSums(),
  ];
  for (const reservation of state.reservations.values()) {
    const { role, resources, ports, node: name } = reservation.record;
    const node = state.nodes.get(name) as NodeBook;
    reserved.add(role, { ...resources, ...countOf(portCount(ports)) });
    if (isActive(node))
      idlePorts.add(role, countOf(portCount(idleHolding(reservation, node).ports)));
  }
  for (const workload of state.workloads.values()) {
    const running = tasksOf(workload).filter(({ node, spec }) => node !== null && spec.ports[0]);
    if (running.length === 0) continue;
    const count = running.reduce((sum, { spec }) => sum + portCount(spec.ports), 0);
    usedPorts.add(workload.record.role, countOf(count));
  }

  const roles = rolesInOrder(state).map((role) => {
    const { path } = role;
    const { guarantee = NO_AMOUNTS, limit = NO_AMOUNTS } = quotaOf(role) ?? {};
    const allocated = quantities(addAmounts(allocatedTo(role), usedPorts.of(path)));
    const scalars = amountsFrom([...role.accounts.keys()], (name) =>
      consumed(roleAccount(role, name)),
    );
    const all = addAmounts(scalars, addAmounts(usedPorts.of(path), idlePorts.of(path)));
    return {
      name: path,
      weight: weightOf(role),
      frameworks: frameworksOf(role),
      resources: allocated,
      allocated,
      offered: {},
      reserved: quantities(reserved.of(path)),
      quota: {
        role: path,
        guarantee: quantities(guarantee),
        limit: quantities(limit),
        consumed: quantities(all),
      },
    };
  });
  return { roles };
}
