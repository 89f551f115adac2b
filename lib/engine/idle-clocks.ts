import { withoutUnset } from "@/lib/model/equal";
import type { Steps } from "@/lib/model/steps";
import { isInUse, reservationsOn } from "./read";
import type { ClusterState, Draft } from "./state";

/** Starts or stops the idle clock of each reservation on a node that has changed since `base`. */
export function* noteIdleReservations(base: ClusterState, draft: Draft, now: number): Steps<void> {
  for (const { after: node } of draft.nodes.eachDifferenceFrom(base.nodes)) {
    if (!node?.reservations.length) continue;
    yield;
    for (const reservation of reservationsOn(draft, node)) {
      const { record } = reservation;
      const idleSince = isInUse(reservation, node) ? undefined : (record.idleSince ?? now);
      if (idleSince === record.idleSince) continue;
      draft.reservations.edit(record.id).record = withoutUnset({ ...record, idleSince });
    }
  }
}
