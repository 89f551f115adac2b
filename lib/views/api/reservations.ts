import { idleOf, resourceNames } from "@/lib/engine/read";
import type { ClusterState, ReservationBook } from "@/lib/engine/state";
import { amountOf, publicAmounts } from "@/lib/model/amounts";
import { naturalKey } from "@/lib/model/order";
import { formatPorts } from "@/lib/model/ports";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { amountColumn, type Column, isoTime, type Listing } from "../listing";
import { type Filter, sortOf, textMatcher } from "../query";
import { isAnonymous } from "../seen";
import { computed, writtenColumn } from "./csv-columns";
import { publicReservation } from "./records";
import type { ReservationItem } from "./schemas";

export function listReservations(
  state: ClusterState,
  filter: Filter,
): Listing<ReservationBook, ReservationItem> {
  const matches = textMatcher(filter);
  const { column, resource, descending } = sortOf(filter);
  const valueOf = (reservation: ReservationBook): string | number => {
    const { record } = reservation;
    if (column === "node" || column === "role") return naturalKey(record[column]);
    if (column === "expiresAt") return record.expiresAt ?? Infinity;
    return column === "idle" ? amountOf(idleOf(reservation), resource) : naturalKey(record.id);
  };
  return {
    rows: state.reservations
      .values()
      .filter((one) => !isAnonymous(one))
      .filter(
        ({ record: { id, node, role, principal = "", note = "" } }) =>
          id === (filter.id ?? id) &&
          node === (filter.node ?? node) &&
          isWithin(role, filter.role ?? ROOT_ROLE) &&
          matches(() => [id, node, role, principal, note]),
      ),
    ordering: {
      keyOf: (reservation) => [valueOf(reservation), naturalKey(reservation.record.id)],
      reversed: descending ? 0 : undefined,
    },
    itemOf: (reservation) => ({
      id: reservation.record.id,
      ...publicReservation(reservation.record),
      idle: publicAmounts(idleOf(reservation)),
      idleSince: isoTime(reservation.record.idleSince),
    }),
    columns: () => [
      ...(["id", "node", "role", "kind", "principal"] as const).map(
        (field): Column<ReservationBook> => [field, ({ record }) => record[field] ?? null],
      ),
      ...resourceNames(state).flatMap((name): Column<ReservationBook>[] => [
        writtenColumn(name, "reserved", ({ record }) => record.resources),
        computed(amountColumn(name, "idle", (reservation) => idleOf(reservation)[name])),
      ]),
      ["ports", ({ record }) => formatPorts(record.ports)],
      ["expires", ({ record }) => isoTime(record.expiresAt) ?? null],
      ["note", ({ record }) => record.note ?? null],
    ],
  };
}
