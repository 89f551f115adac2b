/** Moving room between the reservations of a node, which go by their stacks of claims. */
import { withoutZeros } from "@/lib/model/amounts";
import { stackKey, stackOf } from "@/lib/model/claims";
import { commonHolding, holdingBeyond, holdsNothing, joinHoldings } from "@/lib/model/holdings";
import { subtractPorts } from "@/lib/model/ports";
import type { Claim, Holding, ReservationRecord } from "@/lib/model/records";
import { eraseReservation, writeReservation } from "./books/reservations";
import { idleOf, reservationsOn } from "./read";
import type { ClusterState, Draft, NodeBook, ReservationBook } from "./state";

export function reservationsUnder(
  state: ClusterState,
  node: NodeBook,
  stack: readonly Claim[],
): ReservationBook[] {
  const key = stackKey(stack);
  return reservationsOn(state, node).filter(({ record }) => stackKey(stackOf(record)) === key);
}

/** One with an expiry is no part of a stack: what joined or refined it would lapse or outlast it. */
export function lasts({ record }: ReservationBook): boolean {
  return record.expiresAt === undefined;
}

export function idleHolding(reservation: ReservationBook, node: NodeBook): Holding {
  return {
    resources: withoutZeros(idleOf(reservation)),
    ports: subtractPorts(reservation.record.ports, node.usedPorts),
  };
}

export interface Gathered {
  readonly parts: readonly (readonly [ReservationRecord, Holding])[];
  readonly missing: Holding;
}

/** Finds as much of `wanted` as the reservations have idle. */
export function gatherIdle(
  reservations: readonly ReservationBook[],
  node: NodeBook,
  wanted: Holding,
): Gathered {
  const parts: [ReservationRecord, Holding][] = [];
  let missing = wanted;
  for (const reservation of reservations) {
    const part = commonHolding(missing, idleHolding(reservation, node));
    if (!holdsNothing(part)) parts.push([reservation.record, part]);
    missing = holdingBeyond(missing, part);
  }
  return { parts, missing };
}

/** No task may be using that part. */
export function shrinkReservation(draft: Draft, record: ReservationRecord, part: Holding): void {
  const rest = { ...record, ...holdingBeyond(record, part) };
  if (holdsNothing(rest)) eraseReservation(draft, record.id);
  else writeReservation(draft, rest);
}

export function nextReservationId(draft: Draft): string {
  const lastReservation = draft.cluster.lastReservation + 1;
  draft.cluster = { ...draft.cluster, lastReservation };
  return `r${lastReservation}`;
}

/** Adds to the node's reservation of that stack, or makes it again. Returns its id; an empty stack has none. */
export function giveBack(
  draft: Draft,
  node: string,
  stack: readonly Claim[],
  holding: Holding,
  now: number,
): string | undefined {
  const claim = stack.at(-1);
  if (!claim || holdsNothing(holding)) return undefined;
  const old = reservationsUnder(draft, draft.nodes.edit(node), stack).find(lasts)?.record;
  const record: ReservationRecord = old
    ? { ...old, ...joinHoldings(old, holding) }
    : {
        id: nextReservationId(draft),
        node,
        ...claim,
        resources: holding.resources,
        ports: holding.ports,
        ...(stack.length > 1 && { refines: stack.slice(0, -1) }),
        createdAt: now,
        idleSince: now,
      };
  writeReservation(draft, record);
  return record.id;
}
