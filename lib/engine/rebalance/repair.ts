/** Mends broken rules and overfull nodes, moving other tasks out of the way where it must. */
import { portsOverlap } from "@/lib/model/ports";
import type { Repair } from "@/lib/model/rebalancing";
import type { TaskKey } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { nodeAccount } from "../read";
import type { Load, Piece } from "./board";
import type { Mover, Terms } from "./mover";
import { choicesOn, type Parcel, parcelOf } from "./parcels";
import { breachOf, excessOn, misplacedTasks, overfullNodes } from "./troubles";

/** A task that makes room may have room made for it in turn, to this depth. */
const CHAIN = 2;
/** How many nodes are tried for one parcel, of those that seem to fit or come nearest to it. */
const TRIES = 8;

/** From the strictest, in the order in which placement gives way. */
function termsFor(reason: Repair, { lead }: Parcel): Terms[] {
  const mayBend = lead.spec.apart && reason !== "upgrade-domain" && reason !== "make-room";
  return (mayBend ? [true, false] : [true]).flatMap((keepsUpgradeDomains) =>
    (["normalCeiling", "hardCeiling"] as const).map((ceiling) => ({
      reason,
      ceiling,
      keepsUpgradeDomains,
    })),
  );
}

export class Repairer {
  /** The workloads that may break a rule. It narrows to those that do. */
  private suspects: ReadonlySet<string>;
  private readonly chain: number;
  private readonly mayMove: (piece: Piece) => boolean;

  constructor(
    private readonly mover: Mover,
    suspects: ReadonlySet<string>,
  ) {
    const { allowRepairsDuringUpgrade, preventTransientOvercommit } =
      mover.board.state.cluster.settings;
    this.suspects = suspects;
    this.chain = preventTransientOvercommit ? 0 : CHAIN;
    this.mayMove = ({ pinned, upgrading }) => !pinned && (!upgrading || allowRepairsDuringUpgrade);
  }

  /** Goes once over all that is wrong. Returns whether anything moved. */
  *round(): Steps<boolean> {
    const { mover } = this;
    const { board, layouts, journal } = mover;
    const mark = journal.length;
    const misplaced = yield* misplacedTasks(board, layouts, this.suspects);
    const overfull = overfullNodes(board);
    // Whatever takes one move comes before whatever takes several.
    for (const depth of new Set([0, this.chain])) {
      for (const task of misplaced) yield* this.mendBreach(task, depth, false);
      for (const node of overfull) while (yield* this.relieve(node, depth));
    }
    for (const task of misplaced) yield* this.mendBreach(task, this.chain, true);
    // A repair may have bent the rule for upgrade domains.
    const moved = journal.slice(mark).map(({ piece }) => piece);
    this.suspects = new Set([...misplaced, ...moved].map(({ workload }) => workload));
    return moved.length > 0;
  }

  private *mendBreach(key: TaskKey, depth: number, softToo: boolean): Steps<void> {
    const { board, layouts } = this.mover;
    const task = board.taskOf(key);
    const reason = breachOf(board, layouts, task);
    if (!reason || (reason === "upgrade-domain") !== softToo || this.mover.mustStop) return;
    const piece = board.pieceOf(task);
    if (this.mayMove(piece)) yield* this.rehouse(parcelOf(piece), reason, depth, []);
  }

  /** Takes one parcel off an overfull node. Returns whether it could. */
  private *relieve(node: number, depth: number): Steps<boolean> {
    const { mover } = this;
    const excess = excessOn(mover.board, node);
    if (!excess) return false;
    for (const parcel of this.helpersOn(node, excess)) {
      if (mover.mustStop) break;
      const mark = mover.journal.length;
      if (!(yield* this.rehouse(parcel, "overfull", depth, []))) continue;
      const left = excessOn(mover.board, node);
      if (!left || left.some((over, column) => over < (excess[column] as number))) return true;
      // It had drawn on a reservation, which is still set aside.
      yield* mover.rollBackTo(mark);
    }
    return false;
  }

  /** What could leave to free some of `wanted`: those that free most, and of them the fewest and smallest. */
  private helpersOn(node: number, wanted: Load, blocks?: (piece: Piece) => boolean): Parcel[] {
    const { board, budget } = this.mover;
    budget.spend(board.piecesOn(node).length * board.width);
    const helpOf = ({ leaving, pieces }: Parcel): number =>
      wanted.reduce(
        (sum, amount, at) => sum + (amount && Math.min(1, (leaving[at] as number) / amount)),
        Number(blocks !== undefined && pieces.some(blocks)),
      );
    return choicesOn(board, node, this.mayMove)
      .map((parcel) => ({ parcel, help: helpOf(parcel), bulk: board.bulkOf(parcel.leaving) }))
      .filter(({ help }) => help > 0)
      .sort(
        (one, two) =>
          two.help - one.help ||
          one.parcel.pieces.length - two.parcel.pieces.length ||
          Number(one.parcel.lead.upgrading) - Number(two.parcel.lead.upgrading) ||
          one.bulk - two.bulk,
      )
      .map(({ parcel }) => parcel);
  }

  /** `closed` are the nodes on which room is being made for something else. */
  private *rehouse(
    parcel: Parcel,
    reason: Repair,
    depth: number,
    closed: readonly number[],
  ): Steps<boolean> {
    const { mover } = this;
    const allTerms = termsFor(reason, parcel);
    for (const terms of allTerms) {
      const refused = new Set(closed);
      while (refused.size < closed.length + TRIES) {
        const to = this.emptiestFor(parcel, terms, refused);
        if (mover.budget.needsBreath()) yield;
        if (to === undefined) break;
        if (mover.carry(parcel, to, terms)) return true;
        refused.add(to);
      }
    }
    if (depth === 0) return false;
    const loosest = allTerms.at(-1) as Terms;
    for (const to of this.nearestFor(parcel, loosest, closed)) {
      const mark = mover.journal.length;
      if (yield* this.clearWay(parcel, to, loosest, depth, [...closed, to])) return true;
      yield* mover.rollBackTo(mark);
    }
    return false;
  }

  private *clearWay(
    parcel: Parcel,
    to: number,
    terms: Terms,
    depth: number,
    closed: readonly number[],
  ): Steps<boolean> {
    const { mover } = this;
    const from = parcel.lead.node;
    const holdsItsPort = ({ spec }: Piece): boolean =>
      parcel.pieces.some((piece) => portsOverlap(piece.spec.ports, spec.ports));
    clearing: while (parcel.pieces.every(({ node }) => node === from)) {
      if (mover.carry(parcel, to, terms)) return true;
      for (const other of this.helpersOn(to, this.shortfallOf(parcel, to), holdsItsPort)) {
        if (mover.mustStop) break;
        if (yield* this.rehouse(other, "make-room", depth - 1, closed)) continue clearing;
      }
      break;
    }
    return false;
  }

  /** The node that seems to fit it and whose fullest resource would then be least used. */
  private emptiestFor(parcel: Parcel, terms: Terms, refused: Set<number>): number | undefined {
    const { board, budget } = this.mover;
    let [best, lowest]: [number | undefined, number] = [undefined, Infinity];
    budget.spend(board.active.length);
    for (const node of board.active) {
      if (!board.mayHold(node, parcel.joining, terms.ceiling)) continue;
      const arrival = this.mover.arrivalOf(parcel, node);
      // Among nodes that are alike in that, as unlimited ones are, the one with fewer tasks.
      let fullest = (board.tenants[node] as number) * Number.EPSILON;
      for (let column = 0; column < board.countColumn; column++) {
        const load = board.loadAt(node, column) + (arrival[column] as number);
        if (load > 0) fullest = Math.max(fullest, load / board.capacityAt(node, column));
      }
      fullest = Math.min(fullest, Number.MAX_VALUE);
      if (fullest >= lowest || refused.has(node)) continue;
      if (this.mover.seemsToFit(parcel, node, terms)) [best, lowest] = [node, fullest];
    }
    return best;
  }

  /** The nodes that admit it and are large enough, by how little room they lack. */
  private nearestFor(parcel: Parcel, terms: Terms, closed: readonly number[]): number[] {
    const { mover } = this;
    const { board } = mover;
    const isLargeEnough = (node: number): boolean =>
      board.resources.every(
        (resource, column) =>
          (parcel.opening[column] as number) <= nodeAccount(board.book(node), resource).hardCeiling,
      );
    return board.active
      .filter((node) => !closed.includes(node))
      .filter((node) => mover.admits(parcel.lead, node, terms.keepsUpgradeDomains))
      .filter(isLargeEnough)
      .map((node) => ({ node, lack: board.bulkOf(this.shortfallOf(parcel, node)) }))
      .sort((one, two) => one.lack - two.lack)
      .slice(0, TRIES)
      .map(({ node }) => node);
  }

  /** The unreserved room that the node lacks for it. */
  private shortfallOf(parcel: Parcel, node: number): Load {
    const { board, budget } = this.mover;
    budget.spend(4 * board.width);
    return this.mover.arrivalOf(parcel, node).map((amount, column) => {
      const resource = board.resources[column];
      if (resource === undefined || amount === 0) return 0;
      const { hardCeiling, reserved, requested, drawn } = nodeAccount(board.book(node), resource);
      return Math.max(0, amount - (hardCeiling - reserved - (requested - drawn)));
    });
  }
}
