/** The one way in which a rebalance changes the draft: a move that placement's own rules allow. */
import { isNothing } from "@/lib/model/amounts";
import type { MoveReason } from "@/lib/model/rebalancing";
import type { NodeRecord, TaskRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import type { Editing } from "../commands/edit";
import { bequeath } from "../commands/tasks";
import type { Layout } from "../domains";
import { mayStartOn, propertyOf } from "../eligibility";
import { Layouts } from "../layouts";
import { keepsApart } from "../partitions";
import { fits, type Seat, seatOn } from "../placement/fit";
import { isActive, quotaInForce, tasksOf } from "../read";
import type { Ceiling } from "../state";
import type { Board, Load, Piece } from "./board";
import { type Budget, COST } from "./budget";
import { Leavers } from "./leavers";
import type { Parcel } from "./parcels";
import type { Shift } from "./shift";
import { keepsSlacks, slacksOf } from "./slacks";

/** Why a move is made, and which soft rules it may bend. */
export interface Terms {
  readonly reason: MoveReason;
  readonly ceiling: Ceiling;
  readonly keepsUpgradeDomains: boolean;
}

export interface Entry extends Shift {
  readonly piece: Piece;
  readonly from: number;
  readonly to: number;
  readonly terms: Terms;
}

/** A move that a search would like, and how much. */
export interface Offer {
  readonly parcel: Parcel;
  readonly to: number;
  readonly worth: number;
}

export type Workbench = Pick<Editing, "draft" | "processes" | "now" | "rebalancings">;

export class Mover {
  /** The moves so far, in order. */
  readonly journal: Entry[] = [];
  /** A move that was otherwise allowed has been refused as one too many. */
  hitMostMoves = false;
  readonly layouts: Layouts;
  private readonly leavers: Leavers | undefined;
  private readonly hasGuarantees: boolean;

  constructor(
    private readonly bench: Workbench,
    readonly board: Board,
    readonly budget: Budget,
    private readonly mostMoves: number,
  ) {
    const { draft, rebalancings } = bench;
    this.layouts = new Layouts(draft);
    this.hasGuarantees = draft.roles
      .values()
      .some(({ record }) => !isNothing(quotaInForce(record)?.guarantee ?? {}));
    this.leavers = draft.cluster.settings.preventTransientOvercommit ? new Leavers() : undefined;
    for (const { shifts } of rebalancings) shifts.forEach((shift) => this.leavers?.add(shift));
  }

  get mustStop(): boolean {
    if (this.journal.length < this.mostMoves) return this.budget.isSpent;
    this.hitMostMoves = true;
    return true;
  }

  /** What the parcel would be charged on the node. */
  arrivalOf({ lead, opening, joining }: Parcel, to: number): Load {
    return lead.process !== undefined && this.hosts(to, lead) ? joining : opening;
  }

  /** Whether the rules let the piece go there, whatever the room. */
  admits(piece: Piece, to: number, keepsUpgradeDomains: boolean): boolean {
    this.budget.spend(COST.check);
    const node = this.board.book(to);
    if (piece.pinned || to === piece.node || !isActive(node)) return false;
    if (!mayStartOn(piece.spec, node.record)) return false;
    const layout = this.layoutOf(piece);
    if (!layout) return true;
    const source = this.board.book(piece.node).record;
    if (leavesDomains(piece, source, node.record) && this.thinsOut(piece, layout, node.record))
      return false;
    layout.post(source, -1);
    const obstacle = layout.obstacleOn(node.record);
    layout.post(source, 1);
    return !obstacle || (obstacle === "upgrade" && !keepsUpgradeDomains);
  }

  /** Whether the parcel is worth trying there. Quota, and all but its lead, have yet to be asked. */
  seemsToFit(parcel: Parcel, to: number, terms: Terms): boolean {
    return (
      this.board.mayHold(to, this.arrivalOf(parcel, to), terms.ceiling) &&
      this.seatFor(parcel.lead, to, terms) !== undefined
    );
  }

  /** Carries out the best that is allowed. Ties go to the earlier. */
  takeBest(offers: Offer[], terms: Terms): boolean {
    let best = offers[0];
    if (!best) return false;
    for (const offer of offers) if (offer.worth > best.worth) best = offer;
    // The best is nearly always allowed, which spares the sorting.
    if (this.carry(best.parcel, best.to, terms)) return true;
    this.budget.spend(4 * offers.length);
    offers.sort((one, two) => two.worth - one.worth);
    return offers.slice(1).some(({ parcel, to }) => this.carry(parcel, to, terms));
  }

  /** Moves all of it, or none. */
  carry({ pieces }: Parcel, to: number, terms: Terms): boolean {
    const mark = this.journal.length;
    // From the last, since the first is the likeliest to carry the charge for its process.
    if (pieces.findLast((piece) => !this.move(piece, to, terms)) === undefined) return true;
    while (this.journal.length > mark) this.undo();
    return false;
  }

  move(piece: Piece, to: number, terms: Terms): boolean {
    const seat = this.seatFor(piece, to, terms);
    if (!seat) return false;
    if (this.journal.length >= this.mostMoves) {
      this.hitMostMoves = true;
      return false;
    }
    const { draft, now } = this.bench;
    const left = this.board.taskOf(piece);
    const { draws, guest } = seat;
    const touchesQuota =
      this.hasGuarantees || piece.process !== undefined || left.draws.length + draws.length > 0;
    const slacks = touchesQuota ? slacksOf(draft, piece.spec) : undefined;

    const arrived = { ...left, node: this.board.nameOf(to), draws, guest, startedAt: now };
    const from = piece.node;
    this.rewrite(piece, to, arrived);
    const heir = bequeath(this.bench, left);
    this.board.follow(piece, to);
    const entry = { left, arrived, heir, reason: terms.reason, piece, from, to, terms };
    this.journal.push(entry);
    this.leavers?.add(entry);

    if (!slacks || keepsSlacks(slacks, slacksOf(draft, piece.spec))) return true;
    this.undo();
    return false;
  }

  /** Takes moves back until so many are left. */
  *rollBackTo(mark: number): Steps<void> {
    while (this.journal.length > mark) {
      this.undo();
      if (this.budget.needsBreath()) yield;
    }
  }

  /**
   * Joins two moves of a task into one, at the time of the second, where that needs no new check: it
   * shares and draws nothing, and its first node took nobody meanwhile. The books stay as they are.
   */
  skipStopovers(): void {
    if (this.leavers) return;
    const lastArrival = new Map<number, number>();
    const lastMove = new Map<Piece, number>();
    const joined: (Entry | undefined)[] = this.journal.splice(0);
    joined.forEach((each, at) => {
      const entry = each as Entry;
      const { piece, to } = entry;
      const earlier = lastMove.get(piece) ?? -1;
      const first = earlier < 0 ? undefined : joined[earlier];
      const isPlain =
        first?.reason === "defragment" &&
        piece.process === undefined &&
        !keepsApart(piece.spec) &&
        !this.hasGuarantees &&
        first.left.draws.length + first.arrived.draws.length === 0;
      lastArrival.set(to, at);
      lastMove.set(piece, at);
      if (!isPlain || (lastArrival.get(first.from) ?? -1) > earlier) return;
      joined[earlier] = undefined;
      joined[at] = { ...entry, left: first.left, from: first.from };
    });
    for (const entry of joined) if (entry) this.journal.push(entry);
  }

  private undo(): void {
    const entry = this.journal.pop() as Entry;
    const { piece, from, left, heir } = entry;
    this.leavers?.remove(entry);
    this.rewrite(piece, from, left);
    if (heir) writeTask(this.bench.draft, heir.before);
    this.board.follow(piece, from);
  }

  private rewrite(piece: Piece, to: number, task: TaskRecord): void {
    const { board, bench } = this;
    const layout = this.layoutOf(piece);
    layout?.post(board.book(piece.node).record, -1);
    layout?.post(board.book(to).record, 1);
    writeTask(bench.draft, task);
    bench.processes.note(board.nameOf(to), task);
    this.budget.spend(COST.move);
  }

  private seatFor(piece: Piece, to: number, terms: Terms): Seat | undefined {
    if (!this.admits(piece, to, terms.keepsUpgradeDomains)) return undefined;
    const { draft } = this.bench;
    const seat = seatOn(draft, this.board.book(to), piece.spec, this.hosts(to, piece));
    const judged = this.leavers ? this.leavers.beside(seat) : seat;
    return judged && fits(draft, judged, piece.spec, terms.ceiling) ? seat : undefined;
  }

  private hosts(node: number, { spec }: Piece): boolean {
    return this.bench.processes.first(this.board.nameOf(node), spec) !== undefined;
  }

  private layoutOf(piece: Piece): Layout | undefined {
    return keepsApart(piece.spec) ? this.layouts.of(piece) : undefined;
  }

  /** Whether the piece's going would leave another replica's domain with too many, by comparison. */
  private thinsOut(piece: Piece, layout: Layout, to: NodeRecord): boolean {
    const { board } = this;
    const source = board.book(piece.node).record;
    const sound = tasksOf(board.state.workloads.get(piece.workload)).flatMap((task) => {
      if (task.node === null || task.index === piece.index) return [];
      const { record } = board.book(board.numberOf(task.node));
      return this.layouts.of(task) === layout && !layout.breachOn(record) ? [record] : [];
    });
    this.budget.spend(sound.length * COST.check);
    layout.post(source, -1);
    layout.post(to, 1);
    const thins = sound.some((record) => layout.breachOn(record));
    layout.post(to, -1);
    layout.post(source, 1);
    return thins;
  }
}

/** A node with no domain is closed to no replica, so the rule for arrivals does not guard such a move. */
function leavesDomains({ spec }: Piece, from: NodeRecord, to: NodeRecord): boolean {
  return (
    spec.spread?.some(({ by }) => propertyOf(to, by) === undefined) ||
    (from.faultDomain !== undefined && to.faultDomain === undefined) ||
    (from.upgradeDomain !== undefined && to.upgradeDomain === undefined)
  );
}
