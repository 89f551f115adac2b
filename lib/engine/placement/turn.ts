import type { TaskWriter } from "../books/tasks";
import { chargesOf } from "../charges";
import type { Layout } from "../domains";
import type { HeapItem } from "../heap";
import type { Layouts } from "../layouts";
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
  /** Where the rest of its partition is, if it must keep apart from them. */
  readonly layout: Layout | undefined;
  started: number;
  /** No reservation has room for it under the normal ceiling, which stays so for the rest of the pass. */
  outOfReservations: boolean;
  writer: TaskWriter | undefined;
}

export function newTurn(run: Run, space: Space, ledger: Ledger, layouts: Layouts): Turn {
  if (run.requests?.space !== space.key) {
    run.requests = { space: space.key, vector: space.requestsIn(run.charges) };
  }
  const requests = run.requests.vector;
  return {
    run,
    tenant: ledger.tenant(run.role),
    requests,
    guestRequests:
      run.process === undefined ? requests : space.requestsIn(chargesOf(run.spec, true)),
    layout:
      run.partition === undefined
        ? undefined
        : layouts.of({ workload: run.workload, index: run.firstIndex }),
    started: 0,
    outOfReservations: false,
    writer: undefined,
    position: -1,
  };
}
