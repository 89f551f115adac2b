import type { CommandOf } from "@/lib/model/commands";
import { childrenOf, countedAgainstLimit, guarantee, limit, quota, totalCapacity } from "./totals";
import { pathTo, refuseIf, sum, type Workload, type World } from "./world";

export function roleNamed(world: World, path: string) {
  if (!world.roles.some((role) => role.path === path)) {
    world.roles.push({ path, weight: 1, quotas: [] });
  }
  return world.roles.find((role) => role.path === path)!;
}

export function setQuota(world: World, command: CommandOf<"setQuota">, now: number) {
  const { guarantee = {}, limit = {}, expiresAt } = command;
  refuseIf(expiresAt !== undefined && expiresAt <= now, "already expired");
  for (const name in guarantee) {
    refuseIf(guarantee[name]! > (limit[name] ?? Infinity), "guarantee above limit");
  }
  const role = roleNamed(world, command.role);
  const outlasting = role.quotas.filter(
    (old) => (old.expiresAt ?? Infinity) > (expiresAt ?? Infinity),
  );
  role.quotas = [...outlasting, { guarantee, limit, expiresAt }];
}

function promisedBelow(world: World, role: string, resource: string): number {
  return sum(
    childrenOf(world, role).map((child) =>
      Math.max(guarantee(world, child, resource), promisedBelow(world, child, resource)),
    ),
  );
}

/** How far the guarantees under a role pass each thing that bounds them. */
function excesses(world: World, role: string, resource: string) {
  const bounds =
    role === ""
      ? [totalCapacity(world, resource)]
      : [quota(world, role)?.guarantee[resource] ?? Infinity, limit(world, role, resource)];
  return bounds.map((bound) => Math.max(0, promisedBelow(world, role, resource) - bound));
}

/** For a role whose quota the batch set without force. */
export function checkQuota(before: World, after: World, role: string) {
  const { guarantee, limit: limits } = quota(after, role)!;
  for (const name in { ...guarantee, ...limits }) {
    for (const path of ["", ...pathTo(role)]) {
      const earlier = excesses(before, path, name);
      const worse = excesses(after, path, name).some((excess, at) => excess > earlier[at]!);
      refuseIf(worse, "over-guaranteed");
    }
    const most = limit(after, role, name);
    const lowered = most < limit(before, role, name);
    refuseIf(lowered && most < countedAgainstLimit(after, role, name), "below consumed");
  }
}

/** For a workload of which the batch submitted tasks. */
export function checkAdmission(before: World, after: World, workload: Workload) {
  for (const role of after.settings.quotaCountsPending ? pathTo(workload.role) : []) {
    for (const name in workload.requests) {
      const earlier = countedAgainstLimit({ ...before, settings: after.settings }, role, name);
      const most = Math.max(earlier, limit(after, role, name));
      refuseIf(countedAgainstLimit(after, role, name) > most, "past the limit");
    }
  }
}
