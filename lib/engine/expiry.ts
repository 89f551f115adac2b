import { addAmounts, NO_AMOUNTS } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { Draw, Quota } from "@/lib/model/records";
import { runToEnd, type Steps } from "@/lib/model/steps";
import { eraseReservation } from "./books/reservations";
import { writeTask } from "./books/tasks";
import { amendRole } from "./commands/roles";
import { giveBack } from "./stacks";
import type { ClusterState, Draft, ReservationBook, RoleBook } from "./state";
import { Selection } from "./table";

const OF_QUOTAS = new Selection(
  ({ record }: RoleBook) => record?.quotas.flatMap(({ expiresAt }) => expiresAt ?? []) ?? [],
);
const OF_RESERVATIONS = new Selection(({ record: { expiresAt } }: ReservationBook) =>
  expiresAt === undefined ? [] : [expiresAt],
);

/** When the next quota or reservation lapses, or Infinity. */
export function nextExpiry({ roles, reservations }: ClusterState): number {
  return runToEnd(roles.select(OF_QUOTAS))
    .concat(runToEnd(reservations.select(OF_RESERVATIONS)))
    .reduce((next, time) => Math.min(next, time), Infinity);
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
