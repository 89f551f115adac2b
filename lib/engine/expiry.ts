import { addAmounts, NO_AMOUNTS } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { Draw, Quota } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { eraseReservation } from "./books/reservations";
import { writeTask } from "./books/tasks";
import { amendRole } from "./commands/roles";
import { giveBack } from "./stacks";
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

function passedOn(draws: readonly Draw[], from: string, heir: string | undefined): Draw[] {
  const others = draws.filter(({ reservation }) => reservation !== from && reservation !== heir);
  if (heir === undefined) return others;
  const amounts = draws
    .filter((draw) => !others.includes(draw))
    .reduce((sum, draw) => addAmounts(sum, draw.amounts), NO_AMOUNTS);
  return [...others, { reservation: heir, amounts }];
}

/** Ends what is due. Nothing is evicted: a reservation's tasks stay on, as use of what it refined or else as unreserved use. */
export function* lapseDue(draft: Draft, now: number): Steps<void> {
  const lasts = ({ expiresAt = Infinity }: Pick<Quota, "expiresAt">): boolean => expiresAt > now;
  for (const { path, record } of draft.roles.values()) {
    if (!record || record.quotas.every(lasts)) continue;
    amendRole(draft, path, { quotas: record.quotas.filter(lasts) });
    yield;
  }
  const due = draft.reservations.values().flatMap(({ record }) => (lasts(record) ? [] : [record]));
  // In a fixed order, since what they give back may need new ids.
  for (const record of due.sort((one, two) => compareText(one.id, two.id))) {
    const heir = giveBack(draft, record.node, record.refines ?? [], record, now);
    for (const task of [...(draft.nodes.get(record.node)?.tasks ?? [])]) {
      if (task.draws.every(({ reservation }) => reservation !== record.id)) continue;
      writeTask(draft, { ...task, draws: passedOn(task.draws, record.id, heir) });
    }
    eraseReservation(draft, record.id);
    yield;
  }
}
