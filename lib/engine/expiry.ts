import type { Quota } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { eraseReservation } from "./books/reservations";
import { writeTask } from "./books/tasks";
import { amendRole } from "./commands/roles";
import type { ClusterState, Draft } from "./state";

/** When the next quota or reservation lapses, or Infinity. */
export function nextExpiry(state: ClusterState): number {
  let next = Infinity;
  const note = ({ expiresAt = Infinity }: Pick<Quota, "expiresAt">): void => {
    next = Math.min(next, expiresAt);
  };
  for (const { record } of state.roles.values()) record?.quotas.forEach(note);
  for (const { record } of state.reservations.values()) note(record);
  return next;
}

/** Ends what is due. Nothing is evicted: a reservation's tasks stay on as unreserved use. */
export function* lapseDue(draft: Draft, now: number): Steps<void> {
  const lasts = ({ expiresAt = Infinity }: Pick<Quota, "expiresAt">): boolean => expiresAt > now;
  for (const { path, record } of draft.roles.values()) {
    if (!record || record.quotas.every(lasts)) continue;
    amendRole(draft, path, { quotas: record.quotas.filter(lasts) });
    yield;
  }
  for (const { record } of draft.reservations.values()) {
    if (lasts(record)) continue;
    for (const task of [...(draft.nodes.get(record.node)?.tasks ?? [])]) {
      const draws = task.draws.filter(({ reservation }) => reservation !== record.id);
      if (draws.length < task.draws.length) writeTask(draft, { ...task, draws });
    }
    eraseReservation(draft, record.id);
    yield;
  }
}
