/** Why a pending task cannot start: every node's verdict and every slack of quota, summed up. */
import { amountOf } from "@/lib/model/amounts";
import { portsOverlap } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { chargesOf } from "../charges";
import { NO_DRAWS, portsFit, type Seat } from "../placement/fit";
import { type Breach, Ledger } from "../placement/ledger";
import { Space } from "../placement/space";
import { nodeAccount, reservationsOn } from "../read";
import type { ClusterState } from "../state";
import { Examiner, type Verdict } from "./examiner";
import { type Examination, examine } from "./verdicts";

/** In the order in which the first is chosen. */
export const CAUSES = [
  "gated",
  "constraint",
  "too-large",
  "quota-limit",
  "reserved",
  "guarantee-held",
  "fragmented",
  "full",
] as const;
export type Cause = (typeof CAUSES)[number];

export interface Diagnosis extends Examination {
  /** Empty if it can start. */
  readonly causes: readonly Cause[];
  /** The verdicts of `ranks`. */
  readonly eligible: readonly Verdict[];
  /** Those where only idle reservations that it may not use are in the way. */
  readonly reserved: readonly Verdict[];
  /** The node where it fits and quota is least in the way. */
  readonly seat: Seat | undefined;
  readonly breaches: readonly Breach[];
}

function isOnlyReserved(
  state: ClusterState,
  { task, takesUnreserved }: Examiner,
  verdict: Verdict,
): boolean {
  const { node, lacks, failed } = verdict;
  if (!takesUnreserved || failed === "size" || reservationsOn(state, node).length === 0)
    return false;
  if (portsOverlap(node.usedPorts, task.spec.ports)) return false;
  return Object.keys(lacks).every((resource) => {
    const { hardCeiling, requested } = nodeAccount(node, resource);
    return requested + amountOf(task.spec.requests, resource) <= hardCeiling;
  });
}

export function roomInAll(
  { examiner, eligible }: Pick<Diagnosis, "examiner" | "eligible">,
  resource: string,
): number {
  return eligible.reduce((sum, { node }) => sum + examiner.roomOn(node, resource), 0);
}

function isEnoughInAll(
  state: ClusterState,
  examiner: Examiner,
  eligible: readonly Verdict[],
): boolean {
  const { spec } = examiner.task;
  return (
    eligible.some(({ node }) => portsFit(state, node, spec)) &&
    Object.entries(spec.requests).every(
      ([resource, request]) =>
        eligible.some(({ lacks }) => !(resource in lacks)) ||
        roomInAll({ examiner, eligible }, resource) >= request,
    )
  );
}

/** Of the seats, the one with no limit in its way if there is one, and then with the least. */
function bestByQuota(
  state: ClusterState,
  { spec }: TaskRecord,
  seats: readonly Seat[],
): { seat: Seat | undefined; breaches: Breach[] } {
  const space = new Space(state);
  const ledger = new Ledger(state, space);
  const tenant = ledger.tenant(spec.role);
  const judge = (
    seat: Seat | undefined,
  ): { seat: Seat | undefined; breaches: Breach[]; cost: number } => {
    const breaches: Breach[] = [];
    const requests = space.requestsIn(chargesOf(spec, seat?.guest ?? false));
    ledger.obstacleTo(tenant, requests, seat?.draws ?? NO_DRAWS, breaches);
    const cost = breaches.reduce(
      (sum, { obstacle, resource, short }) =>
        sum +
        (obstacle === "limit" ? 1e9 : 1) +
        Math.min(1e3, short / amountOf(spec.requests, resource)),
      0,
    );
    return { seat, breaches, cost };
  };
  // Quota has the same answer for all seats that draw on nothing and join nothing.
  const isPlain = ({ draws, guest }: Seat): boolean => draws.length === 0 && !guest;
  const plain = seats.find(isPlain);
  const judged = seats.filter((seat) => seat === plain || !isPlain(seat)).map(judge);
  return judged.reduce(
    (best, one) => (one.cost < best.cost ? one : best),
    judged[0] ?? judge(undefined),
  );
}

export function* diagnose(
  state: ClusterState,
  task: TaskRecord,
  earlier?: Examination,
): Steps<Diagnosis> {
  const examiner = new Examiner(state, task);
  const examination = yield* examine(state, examiner, earlier);
  const eligible = examination.ranks.map(({ verdict }) => verdict);
  const large = eligible.filter(({ failed }) => failed !== "size");
  const fitting = large.filter(({ failed }) => failed === undefined);
  const fits = fitting.length > 0;
  const seats = (fits ? fitting : large).flatMap(({ seat }) => seat ?? []);
  const { seat, breaches } = bestByQuota(state, task, seats);
  const reserved = fits ? [] : large.filter((verdict) => isOnlyReserved(state, examiner, verdict));
  const lacksRoom = !fits && large.length > 0;
  const isFragmented = lacksRoom && isEnoughInAll(state, examiner, eligible);
  const holds: Record<Cause, boolean> = {
    gated: task.spec.traits?.gates !== undefined,
    constraint: eligible.length === 0,
    "too-large": eligible.length > 0 && large.length === 0,
    "quota-limit": breaches.some(({ obstacle }) => obstacle === "limit"),
    reserved: reserved.length > 0,
    "guarantee-held": fits && breaches.some(({ obstacle }) => obstacle !== "limit"),
    fragmented: isFragmented,
    full: lacksRoom && !isFragmented && reserved.length === 0,
  };
  const causes = CAUSES.filter((cause) => holds[cause]);
  return {
    ...examination,
    causes,
    eligible,
    reserved,
    seat: fits ? seat : undefined,
    breaches,
  };
}
