import { addAmounts, amountOf, isNothing, NO_AMOUNTS } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { containsPorts, NO_PORTS } from "@/lib/model/ports";
import type { ReservationRecord } from "@/lib/model/records";
import { depthOf } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { type NodeCheck, type Planner, type RowPlan, sameValues, unlessEmpty } from "./planner";
import type { RowReader, Sourced } from "./row-reader";
import type { CsvOptions } from "./types";
import { parseReservationKind } from "./words";

type Reserve = CommandOf<"reserve">;

/** A role holds no space, so no two pairs give the same name. */
function nameFor(node: string, role: string): string {
  return `${role} on ${node}`;
}

function isSame(wanted: Reserve, current: ReservationRecord): boolean {
  return (
    sameValues(
      addAmounts(wanted.resources, NO_AMOUNTS),
      addAmounts(current.resources, NO_AMOUNTS),
    ) &&
    sameValues(wanted.ports, current.ports) &&
    wanted.kind === current.kind &&
    wanted.principal === current.principal &&
    wanted.note === current.note &&
    wanted.expiresAt === current.expiresAt
  );
}

function takesNoMore({ resources, ports }: Reserve, current: ReservationRecord): boolean {
  return (
    Object.entries(resources).every(
      ([name, amount]) => amount <= amountOf(current.resources, name),
    ) && containsPorts(current.ports, ports ?? NO_PORTS)
  );
}

function readReserve(
  row: RowReader,
  options: CsvOptions,
  current?: ReservationRecord,
): Sourced<"reserve"> | undefined {
  const reserve = row.command({
    type: "reserve",
    node: row.text("node") ?? "",
    role: row.text("role") ?? options.role ?? "",
    resources: row.amounts("resources", current?.resources),
    ports: unlessEmpty(row.ports(current?.ports)),
    kind: row.value("kind", parseReservationKind, current?.kind) ?? "dynamic",
    principal: row.text("principal", current?.principal),
    labels: unlessEmpty(current?.labels),
    expiresAt: row.expiry(current?.expiresAt),
    note: row.text("note", current?.note),
  });
  return row.failed ? undefined : reserve;
}

/** Of several for one node and role: the one that the row describes, or the only one of its kind. */
function chooseAmong(
  candidates: readonly ReservationRecord[],
  row: RowReader,
  options: CsvOptions,
): ReservationRecord | undefined {
  if (candidates.length < 2) return candidates[0];
  for (const candidate of candidates) {
    const reserve = readReserve(row, options, candidate);
    if (!reserve) return undefined;
    if (isSame(reserve.command, candidate)) return candidate;
  }
  const kind = row.value("kind", parseReservationKind);
  const [only, another] = candidates.filter((candidate) => candidate.kind === kind);
  if (only && !another) return only;
  row.refuse(
    `The cluster has ${candidates.length} reservations for this node and role, and the row could mean any of them. Name one in a column "id"`,
  );
  return undefined;
}

function planChange(
  row: RowReader,
  reserve: Sourced<"reserve">,
  current: ReservationRecord,
): RowPlan["commands"] {
  const { id } = current;
  const wanted = reserve.command;
  if (isSame(wanted, current)) return [];
  if (wanted.kind !== current.kind) {
    // No command changes a reservation's kind, so it is made anew.
    const release = row.command({ type: "unreserve", id });
    return release
      ? [
          ["removeReservations", release],
          ["reservations", reserve],
        ]
      : [];
  }
  const update = row.command({
    type: "updateReservation",
    id,
    resources: row.amounts("resources", current.resources),
    ports: [...(wanted.ports ?? NO_PORTS)],
    principal: wanted.principal ?? null,
    expiresAt: wanted.expiresAt === current.expiresAt ? undefined : (row.expiry(undefined) ?? null),
    note: wanted.note ?? null,
  });
  const phase = takesNoMore(wanted, current) ? "shrinkReservations" : "reservations";
  return update ? [[phase, update]] : [];
}

export function* reservationPlanner(
  records: readonly ReservationRecord[],
  options: CsvOptions,
  checkNode: NodeCheck,
): Steps<Planner> {
  const byName = new Map<string, ReservationRecord[]>();
  yield* pace(records, (record) => {
    const name = nameFor(record.node, record.role);
    byName.set(name, [...(byName.get(name) ?? []), record]);
  });
  const matched = new Set<ReservationRecord>();

  /** An id only chooses among those of the row's node and role, as it may be another cluster's. */
  const identified = (row: RowReader, pair: string): ReservationRecord | undefined => {
    const candidates = byName.get(pair) ?? [];
    return candidates.length > 1 ? candidates.find(({ id }) => id === row.text("id")) : undefined;
  };
  const pairOf = (row: RowReader): string | undefined => {
    const node = row.required("node");
    const role = row.required("role", options.role);
    return node && role && nameFor(node, role);
  };

  return {
    nameOf(row) {
      const pair = pairOf(row);
      const record = pair && identified(row, pair);
      return record ? `${pair} (${record.id})` : pair;
    },
    plan(row) {
      const pair = pairOf(row) ?? "";
      const current = identified(row, pair) ?? chooseAmong(byName.get(pair) ?? [], row, options);
      if (current && matched.has(current)) {
        row.refuse(`An earlier row also describes the reservation ${current.id}`);
      }
      if (current) matched.add(current);
      const reserve = row.failed ? undefined : readReserve(row, options, current);
      if (reserve && isNothing(reserve.command.resources) && !reserve.command.ports) {
        row.refuse("This row reserves nothing. Give it an amount or ports");
      }
      if (reserve?.command.kind === "static" && reserve.command.expiresAt !== undefined) {
        row.refuse("A static reservation cannot expire", "expiresAt");
      }
      const nodeProblem = checkNode(row.text("node") ?? "");
      if (nodeProblem) row.refuse(nodeProblem, "node");
      if (!reserve || row.failed) return undefined;
      return current
        ? { isNew: false, commands: planChange(row, reserve, current) }
        : { isNew: true, commands: [["reservations", reserve]] };
    },
    *missing() {
      // A refinement is released before the reservation that it refines.
      const deepestFirst = records
        .filter((record) => !matched.has(record))
        .map((record) => ({ record, depth: depthOf(record.role) }))
        .sort((left, right) => right.depth - left.depth);
      for (const { record } of deepestFirst) {
        const goesWithItsNode = checkNode(record.node) !== undefined;
        yield {
          name: nameFor(record.node, record.role),
          key: record.node,
          role: record.role,
          removal: goesWithItsNode
            ? []
            : [["removeReservations", { type: "unreserve", id: record.id }]],
        };
      }
    },
  };
}
