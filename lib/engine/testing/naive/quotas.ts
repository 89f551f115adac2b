import type { CommandOf } from "@/lib/model/commands";
import { charges, childrenOf, consumed, guarantee, limit, quota, totalCapacity } from "./totals";
import { isUnder, pathTo, refuseIf, sum, type World } from "./world";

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

function bound(world: World, role: string, resource: string) {
  if (role === "") return totalCapacity(world, resource);
  return quota(world, role)?.guarantee[resource] ?? limit(world, role, resource);
}

/** For a role whose quota the batch set without force; `then` is the world as that command ran. */
export function checkQuota(before: World, then: World, after: World, role: string) {
  const set = quota(after, role)!;
  for (const name in { ...set.guarantee, ...set.limit }) {
    const excess = (world: World, path: string) =>
      Math.max(0, promisedBelow(world, path, name) - bound(world, path, name));
    const isWorse = (path: string) => excess(after, path) > excess(before, path);
    const raised = guarantee(after, role, name) > guarantee(before, role, name);
    const tightened = bound(after, role, name) < bound(before, role, name);
    refuseIf(raised && ["", ...pathTo(role).slice(0, -1)].some(isWorse), "over-guaranteed");
    refuseIf(tightened && isWorse(role), "children over-guaranteed");

    const most = limit(after, role, name);
    const isBelow = [then, after].every((world) => most < consumed(world, role, name));
    refuseIf(most < limit(before, role, name) && isBelow, "below consumed");
  }
}

/** For a role to which the batch submitted work. */
export function checkAdmission(before: World, after: World, submitter: string) {
  for (const role of after.settings.quotaCountsPending ? pathTo(submitter) : []) {
    for (const name in quota(after, role)?.limit) {
      const tasks = (world: World) => world.tasks.filter((t) => isUnder(t.workload.role, role));
      const asked = (world: World) => charges(tasks(world), name);
      const pending = (world: World) => tasks(world).filter(({ node }) => node === null);
      const counted = (world: World) => consumed(world, role, name) + charges(pending(world), name);
      const most = Math.max(counted(before), limit(after, role, name));
      refuseIf(asked(after) > asked(before) && counted(after) > most, "past the limit");
    }
  }
}
