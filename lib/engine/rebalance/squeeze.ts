/** Frees one more node where no node can simply be emptied, by rearranging the others too. */
import type { Steps } from "@/lib/model/steps";
import { keepsApart } from "../partitions";
import { acceptsPool, portsFit } from "../placement/fit";
import { nodeAccount, roomUnder } from "../read";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { Piece } from "./board";
import type { Cargo } from "./cargo";
import { packingTerms } from "./evacuate";
import type { Mover } from "./mover";
import { OverflowSearch, type Packing } from "./overflow-search";
import { isFree, type Parcel, wholeParcels } from "./parcels";
import { type Errand, errandsOf, redo } from "./sequence";

/** With more cargo than this, one node is not worth the search, nor the moves. */
const MOST_TASKS = 1_000;
const STEPS_PER_ITEM = 100;
/** How many nodes are tried, of those that the others have room for in sum. */
const VICTIMS = 2;

const TERMS = packingTerms("normalCeiling");

/** Undefined if the bins are plainly too small. */
function packingOf(
  mover: Mover,
  parcels: readonly Parcel[],
  bins: readonly number[],
): Packing | undefined {
  const { board } = mover;
  const width = board.countColumn;
  const start = parcels.map(({ lead }) => bins.indexOf(lead.node));
  const sizes = Float64Array.from(parcels.flatMap(({ opening }) => opening.slice(0, width)));
  const limits = Float64Array.from(
    bins.flatMap((node) =>
      board.resources.map((resource) => {
        const account = nodeAccount(board.book(node), resource);
        return roomUnder(account.normalCeiling, account);
      }),
    ),
  );
  mover.budget.spend(4 * (sizes.length + limits.length));
  for (let column = 0; column < width; column++) {
    let spare = bins.reduce((sum, _, bin) => sum + (limits[bin * width + column] as number), 0);
    start.forEach((bin, item) => {
      const size = sizes[item * width + column] as number;
      if (bin < 0) spare -= size;
      else limits[bin * width + column] = (limits[bin * width + column] as number) + size;
    });
    if (spare < 0) return undefined;
  }
  const admits = (piece: Piece, node: number): boolean =>
    piece.node === node ||
    (mover.admits(piece, node, true) && portsFit(board.state, board.book(node), piece.spec));
  const allowed = parcels.map(({ pieces }) =>
    Uint8Array.from(bins, (node) => Number(pieces.every((piece) => admits(piece, node)))),
  );
  const worth = board.resources.map((_, column) => 1 / (board.unit[column] as number) || 1);
  return { width, sizes, limits, worth, allowed, start };
}

/**
 * Nodes that differ in nothing can trade their whole cargo. Gives each cargo to the node where most
 * of it was before the rebalance, so that the most tasks stay put.
 */
function keptAtHome(mover: Mover, errands: readonly Errand[]): Errand[] {
  const { board } = mover;
  const carried = new Set(errands.map(({ piece }) => piece));
  const kindOf = (node: number): string => {
    const { record, reservations } = board.book(node);
    const isPlain =
      reservations.length === 0 && board.piecesOn(node).every((one) => carried.has(one));
    const capacity = board.capacity.subarray(node * board.width, (node + 1) * board.width);
    return isPlain && record.state === "active" ? capacity.join() : `node ${node}`;
  };
  const kinds = new Map(errands.flatMap(({ from, to }) => [from, to]).map((n) => [n, kindOf(n)]));
  const stays = new Map<number, Errand & { count: number }>();
  for (const errand of errands) {
    if (kinds.get(errand.from) !== kinds.get(errand.to)) continue;
    const pair = errand.to * board.nodes + errand.from;
    stays.set(pair, { ...errand, count: (stays.get(pair)?.count ?? 0) + 1 });
  }
  const renamed = new Map<number, number>();
  const untaken = new Set(kinds.keys());
  const rename = (node: number, to: number): void => {
    if (!renamed.has(node) && untaken.delete(to)) renamed.set(node, to);
  };
  for (const { from, to } of [...stays.values()].sort((one, two) => two.count - one.count)) {
    rename(to, from);
  }
  for (const { to } of errands) rename(to, to);
  for (const { to } of errands) {
    if (renamed.has(to)) continue;
    rename(to, [...untaken].find((node) => kinds.get(node) === kinds.get(to)) as number);
  }
  return errands.map((errand) => ({ ...errand, to: renamed.get(errand.to) as number }));
}

function* carryOut(mover: Mover, targets: ReadonlyMap<Piece, number>): Steps<boolean> {
  const errands = errandsOf(mover.journal);
  for (const [piece, to] of targets) {
    const earlier = errands.get(piece);
    const terms = earlier && earlier.terms.reason !== TERMS.reason ? earlier.terms : TERMS;
    errands.set(piece, { piece, from: earlier?.from ?? piece.node, to, terms });
  }
  const plain = [...errands.values()];
  const isRepair = ({ terms }: Errand): boolean => terms.reason !== TERMS.reason;
  const isRuled = ({ piece }: Errand): boolean => keepsApart(piece.spec) || !isFree(piece);
  const mayTrade = !plain.some((errand) => isRepair(errand) || isRuled(errand));
  if (mayTrade && (yield* redo(mover, keptAtHome(mover, plain)))) return true;
  return yield* redo(mover, plain);
}

/** Returns whether fewer nodes are in use. */
export function* squeezeRound(mover: Mover, packed: Cargo): Steps<boolean> {
  const { board, budget } = mover;
  const used = packed.nodesInUse();
  if (used.length < 2 || used.length > MOST_TASKS || board.countColumn === 0) return false;
  const cargo: Piece[][] = [];
  let tasks = 0;
  for (const node of used) {
    cargo.push(packed.on(node));
    if ((tasks += cargo.at(-1)?.length ?? 0) > MOST_TASKS) return false;
  }
  // What lives on a reservation stays, since the search knows only unreserved room.
  const isLoose = (piece: Piece): boolean =>
    isFree(piece) &&
    acceptsPool(piece.spec, DEFAULT_ROLE) &&
    board.taskOf(piece).draws.length === 0;
  const parcels = cargo.flatMap(wholeParcels).filter(({ pieces }) => pieces.every(isLoose));

  for (let [at, tried] = [used.length - 1, 0]; at >= 0 && tried < VICTIMS; at--) {
    if (mover.mustStop) break;
    const bins = used.toSpliced(at, 1);
    const packing = cargo[at]?.every(isLoose) && packingOf(mover, parcels, bins);
    yield;
    if (!packing) continue;
    tried++;
    const search = new OverflowSearch(packing);
    if (!(yield* search.solve(STEPS_PER_ITEM * parcels.length, budget))) continue;
    const targets = parcels.flatMap(({ pieces }, item) =>
      pieces.map((piece) => [piece, bins[search.binOf[item] as number] as number] as const),
    );
    if (yield* carryOut(mover, new Map(targets))) return true;
  }
  return false;
}
