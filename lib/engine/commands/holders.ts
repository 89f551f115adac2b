/** Names who is in the way on a node, for refusals. */
import { amountOf } from "@/lib/model/amounts";
import { counted, formatAmount } from "@/lib/model/format";
import { compareTasks, compareText } from "@/lib/model/order";
import {
  describePorts,
  formatPorts,
  intersectPorts,
  type Ports,
  portsOverlap,
  subtractPorts,
} from "@/lib/model/ports";
import type { ReservationRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { chargesOf } from "../charges";
import { reservationName, workloadName } from "../names";
import { drawnIn } from "../placement/fit";
import { reservationsOn } from "../read";
import type { NodeBook } from "../state";
import type { Editing } from "./edit";

const HOLDERS_NAMED = 3;

/** The largest holders of a resource, such as "web (4 cores)", then how many more there are. */
export function holdersOf(
  { draft: state, sight }: Editing,
  node: NodeBook,
  resource: string,
): string[] {
  const held = new Map<string, number>();
  const note = (holder: string, amount: number): void =>
    void held.set(holder, (held.get(holder) ?? 0) + amount);
  for (const { record } of reservationsOn(state, node)) {
    note(reservationName(sight, record), amountOf(record.resources, resource));
  }
  for (const task of node.tasks) {
    const { spec, guest, draws } = task;
    const request = chargesOf(spec, guest).find((one) => one.resource === resource)?.request ?? 0;
    note(workloadName(sight, task), request - drawnIn(draws, resource));
  }
  const holders = [...held]
    .filter(([, amount]) => amount > 0)
    .sort((one, two) => two[1] - one[1] || compareText(one[0], two[0]))
    .map(([holder, amount]) => `${holder} (${formatAmount(resource, amount)})`);
  const more = holders.length - HOLDERS_NAMED;
  return more > 0 ? [...holders.slice(0, HOLDERS_NAMED), counted(more, "other")] : holders;
}

/** Refuses ports that the node lacks, a task holds, or a reservation other than a `usable` one has. */
export function requireFreePorts(
  { draft: state, sight }: Editing,
  node: NodeBook,
  ports: Ports,
  usable: (reservation: ReservationRecord) => boolean,
): void {
  if (ports.length === 0) return;
  const { name } = node.record;
  const missing = subtractPorts(ports, node.record.ports);
  if (missing.length > 0) {
    const offered = formatPorts(node.record.ports);
    const message = `${name} does not offer ${describePorts(missing)}; ${offered ? `its ports are ${offered}` : "it lists no ports"}.`;
    throw new Refusal("no-room", message, { field: "ports" });
  }
  const holders = [
    ...reservationsOn(state, node)
      .filter(({ record }) => !usable(record))
      .map(({ record }) => ({ holder: reservationName(sight, record), held: record.ports })),
    ...(portsOverlap(ports, node.usedPorts) ? [...node.tasks] : [])
      .sort(compareTasks)
      .map((task) => ({ holder: `a task of ${workloadName(sight, task)}`, held: task.spec.ports })),
  ];
  for (const { holder, held } of holders) {
    const taken = intersectPorts(ports, held);
    if (taken.length === 0) continue;
    const message = `On ${name}, ${holder} holds ${describePorts(taken)}.`;
    throw new Refusal("no-room", message, { field: "ports" });
  }
}
