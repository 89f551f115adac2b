/** What the commands would never have let a role or a reservation be. */
import { stackOf, stackProblem } from "@/lib/model/claims";
import { holdsNothing } from "@/lib/model/holdings";
import { LIMITS } from "@/lib/model/limits";
import { mergePorts, type Ports, portsOverlap } from "@/lib/model/ports";
import type { NodeRecord, ReservationRecord, RoleRecord } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { quoted } from "../report";
import { requireThat, requireWithin } from "./fault";

export function checkRole({ weight, quotas, rules, namespace }: RoleRecord): void {
  requireThat(
    (weight ?? rules ?? namespace) !== undefined || quotas.length > 0,
    "",
    "A role needs a weight, a quota or rules",
  );
  quotas.forEach(({ guarantee, limit, expiresAt = Infinity }, at) => {
    const lapsesFirst = at === 0 || expiresAt < (quotas[at - 1]?.expiresAt ?? Infinity);
    requireThat(
      lapsesFirst,
      `quotas.${at}.expiresAt`,
      "A quota must lapse before the one under it",
    );
    for (const [resource, amount] of Object.entries(guarantee)) {
      const field = `quotas.${at}.guarantee.${resource}`;
      requireThat(amount <= (limit[resource] ?? Infinity), field, "This is above the limit");
    }
  });
}

/** The check of each reservation in turn, which remembers those before it. */
export function reservationCheck(
  nodes: ReadonlyMap<string, NodeRecord>,
  lastReservation: number,
): (reservation: ReservationRecord) => void {
  const earlier = new Map<string, { count: number; ports: Ports }>();
  return (reservation) => {
    const { id, node, role, kind, ports, expiresAt } = reservation;
    const problem = stackProblem(stackOf(reservation));
    requireThat(problem === undefined, "refines", problem ?? "");
    requireThat(nodes.has(node), "node", `There is no node ${quoted(node)}`);
    requireThat(Number(id.slice(1)) <= lastReservation, "id", "This is above `lastReservation`");
    requireThat(role !== DEFAULT_ROLE, "role", "Nothing can be reserved for *");
    requireThat(!holdsNothing(reservation), "resources", "It reserves nothing");
    const mayExpire = kind !== "static" || expiresAt === undefined;
    requireThat(mayExpire, "expiresAt", "A static reservation cannot expire");

    const others = earlier.get(node) ?? { count: 0, ports: [] };
    requireWithin(others.count + 1, LIMITS.reservationsPerNode, "reservations on a node", "node");
    requireThat(!portsOverlap(others.ports, ports), "ports", "Another reservation has these");
    earlier.set(node, { count: others.count + 1, ports: mergePorts(others.ports, ports) });
  };
}
