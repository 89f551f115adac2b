import { NO_AMOUNTS } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { ReservationRecord } from "@/lib/model/records";
import { depthOf } from "@/lib/model/role-path";
import type { Draft, ReservationBook } from "../state";
import { postIdle, postToNode } from "./nodes";
import { referToRole } from "./roles";

/** The deepest role first, then the oldest, whose id has the lowest number. */
function drawOrder(one: ReservationRecord, two: ReservationRecord): number {
  return (
    depthOf(two.role) - depthOf(one.role) ||
    one.id.length - two.id.length ||
    compareText(one.id, two.id)
  );
}

function post(draft: Draft, reservation: ReservationBook, sign: 1 | -1): void {
  const { record } = reservation;
  const node = draft.nodes.edit(record.node);
  if (sign === 1) {
    const after = node.reservations.findLastIndex(
      (id) => drawOrder((draft.reservations.get(id) as ReservationBook).record, record) < 0,
    );
    node.reservations = node.reservations.toSpliced(after + 1, 0, record.id);
  } else {
    node.reservations = node.reservations.filter((id) => id !== record.id);
  }

  referToRole(draft, record.role, sign);
  postIdle(draft, node, reservation, sign);
  for (const [resource, amount] of Object.entries(record.resources)) {
    postToNode(draft, node, resource, (account) => {
      account.reserved += sign * amount;
    });
  }
}

/** Adds a reservation or replaces its record. What tasks draw from it stays. */
export function writeReservation(draft: Draft, record: ReservationRecord): void {
  const old = draft.reservations.get(record.id);
  if (old) post(draft, old, -1);
  post(draft, draft.reservations.set(record.id, { record, used: old?.used ?? NO_AMOUNTS }), 1);
}

/** No task may still draw from it. */
export function eraseReservation(draft: Draft, id: string): void {
  post(draft, draft.reservations.edit(id), -1);
  draft.reservations.delete(id);
}
