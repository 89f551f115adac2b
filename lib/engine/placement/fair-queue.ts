/** Pending work in weighted dominant-resource-fair order, down the tree of roles. */
import { compareText } from "@/lib/model/order";
import { Heap, type HeapItem } from "../heap";
import { compareRuns } from "./backlog";
import type { Ledger, Tenant } from "./ledger";
import { compareShares, type Share } from "./share";
import type { Turn } from "./turn";

/** A role's subtree, or a role's own work, as it competes with its siblings. */
interface Contender extends HeapItem, Share {
  /** Own work goes by `role/.`. */
  readonly path: string;
  readonly tenant: Tenant;
  readonly parent: Contender | undefined;
  /** Of a subtree: those with work waiting. */
  readonly children: Heap<Contender> | undefined;
  /** Of own work. */
  readonly turns: Heap<Turn> | undefined;
  running: number;
}

function compareContenders(one: Contender, two: Contender): number {
  return compareShares(one, two) || one.running - two.running || compareText(one.path, two.path);
}

function compareTurns(one: Turn, two: Turn): number {
  return compareRuns(one.run, two.run);
}

export class FairQueue {
  private root: Contender | undefined;
  /** Two for each tenant: its subtree, then its own work. */
  private readonly contenders: (Contender | undefined)[];

  constructor(private readonly ledger: Ledger) {
    this.contenders = new Array<undefined>(2 * ledger.mostTenants).fill(undefined);
  }

  get first(): Turn | undefined {
    let contender = this.root;
    while (contender?.children) contender = contender.children.first;
    return contender?.turns?.first;
  }

  add(turn: Turn): void {
    let contender = this.contenderFor(turn.tenant, true);
    contender.turns?.add(turn);
    for (; contender.parent && contender.position < 0; contender = contender.parent) {
      this.measure(contender);
      contender.parent.children?.add(contender);
    }
  }

  remove(turn: Turn): void {
    let contender = this.contenderFor(turn.tenant, true);
    contender.turns?.remove(turn);
    while (contender.parent && !contender.turns?.first && !contender.children?.first) {
      contender.parent.children?.remove(contender);
      contender = contender.parent;
    }
  }

  /** To be called when a task of the tenant has started. */
  reorder(tenant: Tenant): void {
    if (!this.root?.children?.first) return;
    for (let one = this.contenderFor(tenant, true); one.parent; one = one.parent) {
      if (one.position < 0) continue;
      this.measure(one);
      one.parent.children?.reorder(one);
    }
  }

  private measure(contender: Contender): void {
    const { tenant, turns } = contender;
    this.ledger.measureShare(tenant, turns !== undefined, contender);
    contender.running = turns ? tenant.ownRunning : tenant.running;
  }

  private contenderFor(tenant: Tenant, own: boolean): Contender {
    const key = 2 * tenant.id + Number(own);
    let contender = this.contenders[key];
    if (!contender) {
      const above = own ? tenant : tenant.parent;
      contender = {
        path: own ? `${tenant.path}/.` : tenant.path,
        tenant,
        parent: above && this.contenderFor(above, false),
        children: own ? undefined : new Heap(compareContenders),
        turns: own ? new Heap(compareTurns) : undefined,
        allocated: 0,
        total: 1,
        weight: 1,
        running: 0,
        position: -1,
      };
      this.contenders[key] = contender;
      if (!above) this.root = contender;
    }
    return contender;
  }
}
