import { idleOf, resourceNames } from "@/lib/engine/read";
import type { ClusterState, ReservationBook } from "@/lib/engine/state";
import { addAmounts, type Amounts } from "@/lib/model/amounts";
import { intersectPorts, type Ports } from "@/lib/model/ports";
import type { NodeState, ReservationRecord } from "@/lib/model/records";
import { listReservations } from "../api/reservations";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { type Palette, paletteOf, type RoleRef } from "./palette";

export interface ReservationRow {
  readonly record: ReservationRecord;
  readonly role: RoleRef;
  readonly nodeState: NodeState;
  readonly used: Amounts;
  readonly usedPorts: Ports;
}

export function reservationRowOf(
  state: ClusterState,
  { record, used }: ReservationBook,
  palette: Palette,
): ReservationRow {
  const node = state.nodes.get(record.node);
  return {
    record,
    role: palette(record.role),
    nodeState: node?.record.state ?? "down",
    used,
    usedPorts: intersectPorts(record.ports, node?.usedPorts ?? []),
  };
}

export interface ReservationsView {
  /** Those that some listed reservation holds. */
  readonly resources: readonly string[];
  readonly reserved: Amounts;
  readonly idle: Amounts;
  readonly table: TablePage<ReservationRow>;
}

export function reservationsView(state: ClusterState, query: PageQuery): ReservationsView {
  const palette = paletteOf(state);
  const { rows, ordering } = listReservations(state, query);
  const sum = (amountsOf: (row: ReservationBook) => Amounts): Amounts =>
    rows.reduce<Amounts>((total, row) => addAmounts(total, amountsOf(row)), {});
  const reserved = sum(({ record }) => record.resources);
  return {
    resources: resourceNames(state).filter((resource) => resource in reserved),
    reserved,
    idle: sum(idleOf),
    table: tablePageOf(rows, ordering, query.page, (row) => reservationRowOf(state, row, palette)),
  };
}
