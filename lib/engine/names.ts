/** What a sentence calls a holder of room, for a reader who may not see it. */
import type { ReservationRecord, TaskRecord } from "@/lib/model/records";
import { covers, mayName, OTHERS, type Sight } from "@/lib/model/sight";

export function workloadName(sight: Sight, { workload, spec }: TaskRecord): string {
  return covers(sight, spec.role) ? workload : OTHERS;
}

export function reservationName(sight: Sight, { id, role }: ReservationRecord): string {
  return mayName(sight, role) ? `reservation ${id} for ${role}` : `a reservation for ${OTHERS}`;
}
