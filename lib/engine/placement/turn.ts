import type { TaskWriter } from "../books/tasks";
import { chargesOf } from "../charges";
import type { HeapItem } from "../heap";
import type { Run } from "./backlog";
import type { Ledger, Tenant } from "./ledger";
import type { Space, Vector } from "./space";

/** A run, and how far it has got in this pass of placement. */
export interface Turn extends HeapItem {
  readonly run: Run;
  readonly tenant: Tenant;
  readonly requests: Vector;
  /** What it asks for where its process already runs. */
  readonly guestRequests: Vector;
  started: number;
  /** No reservation has room for it, which stays so for the rest of the pass. */
  outOfReservations: boolean;
  writer: TaskWriter | undefined;
}

export function newTurn(run: Run, space: Space, ledger: Ledger): Turn {
  const requests = space.requestsIn(run.charges);
  return {
    run,
    tenant: ledger.tenant(run.role),
    requests,
    guestRequests:
      run.process === undefined ? requests : space.requestsIn(chargesOf(run.spec, true)),
    started: 0,
    outOfReservations: false,
    writer: undefined,
    position: -1,
  };
}
