/** Pending work in weighted dominant-resource-fair order, down the tree of roles. */
import { compareText } from "@/lib/model/order";
import type { RoleBook } from "../state";
import { compareRuns, type Run } from "./backlog";
import { compareShares, dominantShare, type Share, type Total } from "./dominant-share";
import { Heap, type HeapItem } from "./heap";

/** A role's subtree, or a role's own work, as it competes with its siblings. */
interface Contender extends HeapItem {
  /** Own work goes by `role/.`. */
  readonly path: string;
  readonly role: RoleBook;
  readonly parent: Contender | undefined;
  readonly own: boolean;
  /** Those with work waiting. Own work has none. */
  readonly children: Heap<Contender>;
  readonly runs: Heap<Run>;
  /** Undefined until needed: most contenders have no sibling to be compared with. */
  share: Share | undefined;
  running: number;
}

export class FairQueue {
  private root: Contender | undefined;
  private readonly subtrees = new Map<RoleBook, Contender>();
  private readonly ownWork = new Map<RoleBook, Contender>();

  /** `lineageOf` gives the live books from a role up to the root. */
  constructor(
    private readonly totals: readonly Total[],
    private readonly lineageOf: (role: string) => readonly RoleBook[],
  ) {}

  /** The run whose turn it is. */
  get first(): Run | undefined {
    let contender = this.root;
    while (contender && !contender.own) contender = contender.children.first;
    return contender?.runs.first;
  }

  add(run: Run): void {
    let contender = this.contenderFor(this.lineageOf(run.spec.role), true);
    contender.runs.add(run);
    for (; contender.parent && contender.position < 0; contender = contender.parent) {
      this.remeasure(contender);
      contender.parent.children.add(contender);
    }
  }

  remove(run: Run): void {
    let contender = this.contenderFor(this.lineageOf(run.spec.role), true);
    contender.runs.remove(run);
    while (contender.parent && !contender.runs.first && !contender.children.first) {
      contender.parent.children.remove(contender);
      contender = contender.parent;
    }
  }

  /** To be called when a task of the lineage's role has started. */
  reorder(lineage: readonly RoleBook[]): void {
    if (!this.root?.children.first) return;
    this.move(this.ownWork.get(lineage[0] as RoleBook));
    for (const role of lineage) this.move(this.subtrees.get(role));
  }

  private move(contender: Contender | undefined): void {
    if (!contender || contender.position < 0) return;
    this.remeasure(contender);
    contender.parent?.children.reorder(contender);
  }

  private remeasure(contender: Contender): void {
    contender.share = undefined;
    contender.running = contender.own ? contender.role.ownRunning : contender.role.running;
  }

  private shareOf(contender: Contender): Share {
    return (contender.share ??= dominantShare(contender.role, this.totals, contender.own));
  }

  private readonly compare = (one: Contender, two: Contender): number =>
    compareShares(this.shareOf(one), this.shareOf(two)) ||
    one.running - two.running ||
    compareText(one.path, two.path);

  private contenderFor(lineage: readonly RoleBook[], own: boolean): Contender {
    const role = lineage[0] as RoleBook;
    const known = own ? this.ownWork : this.subtrees;
    let contender = known.get(role);
    if (!contender) {
      const above = own ? lineage : lineage.slice(1);
      contender = {
        path: own ? `${role.path}/.` : role.path,
        role,
        parent: above.length > 0 ? this.contenderFor(above, false) : undefined,
        own,
        children: new Heap(this.compare),
        runs: new Heap(compareRuns),
        share: undefined,
        running: 0,
        position: -1,
      };
      known.set(role, contender);
      if (!contender.parent) this.root = contender;
    }
    return contender;
  }
}
