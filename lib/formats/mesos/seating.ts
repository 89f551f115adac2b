/** Works out which reservations and ports of one agent each of its tasks holds. */
import { addAmounts, type Amounts, isNothing, NO_AMOUNTS } from "@/lib/model/amounts";
import { stackKey, stackOf } from "@/lib/model/claims";
import { commonHolding } from "@/lib/model/holdings";
import { mergePorts, NO_PORTS, type Ports, subtractPorts } from "@/lib/model/ports";
import type { Draw } from "@/lib/model/records";
import { depthOf, isWithin } from "@/lib/model/role-path";
import { type Host, type Reservation, withoutLabels } from "./agents";
import type { Pool } from "./resources";

function common(one: Amounts, two: Amounts): Amounts {
  return commonHolding({ resources: one, ports: NO_PORTS }, { resources: two, ports: NO_PORTS })
    .resources;
}

export class Seating {
  private readonly byStack: ReadonlyMap<string, Reservation>;
  private readonly deepestFirst: readonly Reservation[];
  /** By reservation id. */
  private readonly idle: Map<string, Amounts>;
  /** By role and reservation id, what the agent reports in use and no task has yet accounted for. */
  private readonly unclaimed: Map<string, Amounts> | undefined;
  private heldPorts = NO_PORTS;

  constructor({ agent, reservations }: Host) {
    this.byStack = new Map(reservations.map((one) => [stackKey(stackOf(one)), one]));
    this.deepestFirst = reservations.toSorted((one, two) => depthOf(two.role) - depthOf(one.role));
    this.idle = new Map(reservations.map(({ id, resources }) => [id, resources]));
    if (!agent.allocated?.every(({ user }) => user)) return;
    this.unclaimed = new Map();
    for (const pool of agent.allocated) {
      const key = `${pool.user} ${this.reservationOf(pool)?.id}`;
      this.unclaimed.set(key, addAmounts(this.unclaimed.get(key) ?? NO_AMOUNTS, pool.resources));
    }
  }

  /** From the `pools` that the file gives, or else from the role's reservations first, as placement would. */
  draw(role: string, requests: Amounts, pools: readonly Pool[] | undefined): Draw[] {
    const offers = pools
      ? pools.map((pool) => [this.reservationOf(pool), pool.resources] as const)
      : this.deepestFirst.map((one) => [one, this.reportedUse(role, one)] as const);
    const draws = new Map<string, Amounts>();
    let rest = requests;
    for (const [reservation, offered] of offers) {
      if (!reservation || !isWithin(role, reservation.role)) continue;
      const { id } = reservation;
      const idle = this.idle.get(id) ?? NO_AMOUNTS;
      const amounts = common(common(rest, offered), idle);
      if (isNothing(amounts)) continue;
      rest = addAmounts(rest, amounts, -1);
      this.idle.set(id, addAmounts(idle, amounts, -1));
      this.unclaimed?.set(
        `${role} ${id}`,
        addAmounts(this.reportedUse(role, reservation), amounts, -1),
      );
      draws.set(id, addAmounts(draws.get(id) ?? NO_AMOUNTS, amounts));
    }
    return [...draws].map(([reservation, amounts]) => ({ reservation, amounts }));
  }

  /** Those of the ports that no earlier task holds. */
  hold(ports: Ports): Ports {
    if (ports.length === 0) return NO_PORTS;
    const free = subtractPorts(ports, this.heldPorts);
    this.heldPorts = mergePorts(this.heldPorts, free);
    return free;
  }

  private reservationOf({ stack }: Pool): Reservation | undefined {
    return this.byStack.get(stackKey(stack)) ?? this.byStack.get(stackKey(withoutLabels(stack)));
  }

  private reportedUse(role: string, { id, resources }: Reservation): Amounts {
    return this.unclaimed ? (this.unclaimed.get(`${role} ${id}`) ?? NO_AMOUNTS) : resources;
  }
}
