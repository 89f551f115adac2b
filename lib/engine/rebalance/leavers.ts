import { mergePorts } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import { chargesOf } from "../charges";
import { drawnIn, type Seat } from "../placement/fit";
import { nodeAccount } from "../read";
import type { Shift } from "./shift";

/** For `preventTransientOvercommit`: the tasks that have left each node, whose room is still theirs. */
export class Leavers {
  private readonly byNode = new Map<string | null, TaskRecord[]>();

  add({ left, heir }: Shift): void {
    const leavers = this.byNode.get(left.node) ?? [];
    // A process that stays behind has freed nothing.
    leavers.push(heir ? { ...left, guest: true } : left);
    this.byNode.set(left.node, leavers);
  }

  /** Takes back the last that was added. */
  remove({ left }: Shift): void {
    this.byNode.get(left.node)?.pop();
  }

  /** The seat as if they were still there. None if it draws on a reservation that one of them did. */
  beside(seat: Seat): Seat | undefined {
    const leavers = this.byNode.get(seat.node.record.name);
    if (!leavers?.length) return seat;
    const node = { ...seat.node, accounts: new Map(seat.node.accounts) };
    const wanted = new Set(seat.draws.map(({ reservation }) => reservation));
    for (const { spec, guest, draws } of leavers) {
      if (draws.some(({ reservation }) => wanted.has(reservation))) return undefined;
      if (spec.ports.length > 0) node.usedPorts = mergePorts(node.usedPorts, spec.ports);
      for (const { resource, request } of chargesOf(spec, guest)) {
        const account = nodeAccount(node, resource);
        node.accounts.set(resource, {
          ...account,
          requested: account.requested + request,
          drawn: account.drawn + Math.min(request, drawnIn(draws, resource)),
        });
      }
    }
    return { ...seat, node };
  }
}
