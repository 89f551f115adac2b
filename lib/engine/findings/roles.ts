import { contrast, formatAmount, formatPart, formatPercent, ofResource } from "@/lib/model/format";
import { resourceNoun } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { clusterFree, consumed, countedAgainstLimit } from "../read";
import type { ClusterState, RoleAccount, RoleBook } from "../state";
import type { Finding } from "./finding";

/** The fraction of its limit from which a role is near it. */
export const NEAR_LIMIT = 0.9;

/** Above 1 when past the limit; 0 with no limit. A limit of 0 has run out once work waits for the resource. */
export function limitUse(state: ClusterState, account: Readonly<RoleAccount>): number {
  const counted = countedAgainstLimit(state, account);
  if (counted > 0) return counted / account.limit;
  return account.limit === 0 && account.waiting > 0 ? 1 : 0;
}

function limitFinding(
  state: ClusterState,
  name: string,
  resource: string,
  account: RoleAccount,
): Finding[] {
  const use = limitUse(state, account);
  if (use < NEAR_LIMIT) return [];
  const { limit } = account;
  const counted = countedAgainstLimit(state, account);
  const describe = (): string => {
    const [noun, part] = [resourceNoun(resource), formatPart(resource, counted, limit)];
    if (use === 1) return `${name} is at its ${noun} limit: ${part}.`;
    const gap = formatAmount(resource, Math.abs(limit - counted));
    return use > 1
      ? `${name} is ${gap} past its ${noun} limit: ${part}.`
      : `${name} is at ${formatPercent(use)} of its ${noun} limit: ${part}, with ${gap} left.`;
  };
  const kind = use > 1 ? "role-past-limit" : "role-near-limit";
  return [{ kind, subject: { kind: "role", name }, resource, extent: use, describe }];
}

function backingFinding(
  state: ClusterState,
  name: string,
  resource: string,
  account: RoleAccount,
): Finding[] {
  const owed = account.owedToChildren;
  const isCluster = name === ROOT_ROLE;
  const room = isCluster
    ? clusterFree(state, resource)
    : Math.max(0, account.limit - consumed(account));
  if (owed <= room) return [];
  const describe = (): string => {
    const [debt, left] = contrast(resource, owed, room);
    const short = `${formatAmount(resource, owed - room)}${ofResource(resource)} short`;
    return isCluster
      ? `The nodes cannot back the guarantees: roles are still owed ${debt}${ofResource(resource)}, and active nodes have ${left} free, ${short}.`
      : `The limit of ${name} cannot back its children's guarantees: they are still owed ${debt}${ofResource(resource)}, and it leaves ${left}, ${short}.`;
  };
  const extent = (owed - room) / owed;
  return [
    { kind: "guarantees-unbacked", subject: { kind: "role", name }, resource, extent, describe },
  ];
}

export function roleFindings(state: ClusterState, role: RoleBook): Finding[] {
  // Both kinds are about a limit, or about the cluster.
  if (!role.record && role.path !== ROOT_ROLE) return [];
  return [...role.accounts].flatMap(([resource, account]) => [
    ...limitFinding(state, role.path, resource, account),
    ...backingFinding(state, role.path, resource, account),
  ]);
}

/** The roles whose findings may differ between two states. The root's go by the nodes too. */
export function rolesTouched(before: ClusterState, after: ClusterState): Set<string> {
  const paths = new Set(after.roles.differencesFrom(before.roles).map(({ key }) => key));
  if (before.cluster.settings !== after.cluster.settings) {
    for (const { path } of after.roles.values()) paths.add(path);
  }
  return paths.add(ROOT_ROLE);
}
