/** Chooses where a task goes: usable reservations first, then the strategy, then the name. */
import { compareText } from "@/lib/model/order";
import { placingKeyOf } from "../charges";
import { mayStartOn } from "../eligibility";
import { isActive } from "../read";
import type { ClusterState, NodeBook } from "../state";
import { acceptsPool, fits, NO_DRAWS, type Seat, seatOn } from "./fit";
import type { Indexes } from "./indexes";
import type { Ledger, Tenant } from "./ledger";
import type { NodeIndex } from "./node-index";
import type { Space, Vector } from "./space";
import { freeProportions, fullness, mismatch, proportions } from "./strategy";
import type { Turn } from "./turn";

/** `held` means that room owed to a guarantee was in the way, which another placement may change. */
export type Search = Seat | "held" | "none";

/** In nodes looked at. A shorter search is cheaper to repeat than to remember. */
const LONG_SEARCH = 4;

/** Searches under one ceiling for one pass of placement, in which room only ever shrinks. */
export class SeatFinder {
  /** By placing key, what a long search came to. `unreserved`: no reservation has room for it. */
  private readonly lessons = new Map<string, "none" | "held" | "unreserved">();
  /** The shapes of which `held` is still true. */
  private readonly heldBack = new Set<string>();
  /** By tenant. */
  private readonly reservers: (readonly string[] | undefined)[];
  private visits = 0;
  /** Those to a node that a narrower index would have left out. */
  private vainVisits = 0;

  // The search in hand.
  private best: Seat | undefined;
  private held = false;
  private keepsUpgradeDomains = false;

  constructor(
    private readonly state: ClusterState,
    private readonly space: Space,
    private readonly ledger: Ledger,
    private readonly indexes: Indexes,
  ) {
    this.reservers = new Array<undefined>(ledger.mostTenants).fill(undefined);
  }

  /** How many nodes have been looked at. */
  get effort(): number {
    return this.visits + this.indexes.effort;
  }

  find(turn: Turn, keepsUpgradeDomains: boolean): Search {
    const { spec, pinnedTo, process } = turn.run;
    const goesByShape = pinnedTo === null && process === undefined && !turn.layout;
    if (goesByShape && turn.started === 0 && this.lessons.size > 0) {
      const shape = placingKeyOf(spec);
      const known = this.lessons.get(shape);
      if (known === "none" || (known === "held" && this.heldBack.has(shape))) return known;
      if (known === "unreserved") turn.outOfReservations = true;
    }

    const visits = this.visits;
    this.best = undefined;
    this.held = false;
    this.keepsUpgradeDomains = keepsUpgradeDomains;
    if (pinnedTo === null) this.searchEverywhere(turn);
    else this.consider(turn, this.state.nodes.get(pinnedTo));
    if (goesByShape && this.visits - visits > LONG_SEARCH) this.learnFrom(turn);
    return this.best ?? (this.held ? "held" : "none");
  }

  /** To be called when room that was owed has been let go. */
  forgetHeld(): void {
    this.heldBack.clear();
  }

  private get isNormal(): boolean {
    return this.indexes.ceiling === "normalCeiling";
  }

  /** Whether nodes with room may yet refuse it, by their ports or by its rules. */
  private isChoosy({ run }: Turn): boolean {
    return run.holdsPorts || run.hasConstraint || this.state.taintedNodes > 0;
  }

  private learnFrom({ run, outOfReservations }: Turn): void {
    const shape = placingKeyOf(run.spec);
    if (!this.best) this.lessons.set(shape, this.held ? "held" : "none");
    else if (outOfReservations && this.isNormal) this.lessons.set(shape, "unreserved");
    if (!this.best && this.held) this.heldBack.add(shape);
  }

  private searchEverywhere(turn: Turn): void {
    const { spec, process } = turn.run;
    if (!turn.outOfReservations || !this.isNormal) this.searchReservations(turn);
    if (process !== undefined) this.searchHosts(turn, process);
    if (this.best?.reserved) return;
    // Without a reservation to draw on, quota has the same answer on every node.
    if (!this.mayGoUnreserved(turn, turn.requests)) return;
    // A domain that is closed to a replica now may open to the next.
    turn.outOfReservations ||= this.isNormal && !turn.layout;

    if (!this.isChoosy(turn))
      return this.searchUnreserved(turn, this.indexes.unreserved, turn.requests);
    this.vainVisits = 0;
    this.searchUnreserved(turn, this.indexes.openTo(spec), turn.requests);
    this.indexes.noteInTheWay(spec, this.vainVisits);
  }

  /** The tenant's role and those above it that have something reserved, the deepest first. */
  private reserversOf(tenant: Tenant): readonly string[] {
    let roles = this.reservers[tenant.id];
    if (!roles) {
      const above = tenant.parent ? this.reserversOf(tenant.parent) : [];
      roles = this.indexes.hasReserved(tenant.path) ? [tenant.path, ...above] : above;
      this.reservers[tenant.id] = roles;
    }
    return roles;
  }

  private searchReservations(turn: Turn): void {
    for (const role of this.reserversOf(turn.tenant)) {
      if (acceptsPool(turn.run.spec, role))
        this.searchOneByOne(turn, this.indexes.reservedFor(role), turn.requests, true);
    }
  }

  /** Apart from its callers, which would otherwise make room for the closure at every call. */
  private searchOneByOne(
    turn: Turn,
    index: NodeIndex,
    requests: Vector,
    onlyReserved: boolean,
  ): void {
    index.find(requests, turn.requests, (node) => this.consider(turn, node, onlyReserved));
  }

  private searchHosts(turn: Turn, process: string): void {
    const hosts = this.indexes.hostsOf(process);
    // An index knows nothing of what a guest might take from a reservation.
    const needsNothing = !turn.run.holdsPorts && !turn.guestRequests.some(Boolean);
    const index =
      (needsNothing || this.state.reservations.size === 0) && this.indexes.hosting(process);
    if (!index) hosts.forEach((name) => this.consider(turn, this.state.nodes.get(name)));
    else if (this.mayGoUnreserved(turn, turn.guestRequests))
      this.searchUnreserved(turn, index, turn.guestRequests);
  }

  private searchUnreserved(turn: Turn, index: NodeIndex, requests: Vector): void {
    if (turn.started === 0 && index.hasMissed(requests)) return;
    if (this.isChoosy(turn) || turn.run.process !== undefined || turn.layout)
      return this.searchOneByOne(turn, index, requests, false);
    // Room is all that it needs, and no reservation has any for it.
    const node = index.find(requests, requests);
    if (node) this.best = { node, guest: false, draws: NO_DRAWS, reserved: false };
  }

  private mayGoUnreserved(turn: Turn, requests: Vector): boolean {
    const { reservedOnly, holdsPorts } = turn.run;
    const barred = reservedOnly && (holdsPorts || requests.some(Boolean));
    return !barred && this.isAllowed(turn, requests, NO_DRAWS);
  }

  private isAllowed({ tenant }: Turn, requests: Vector, draws: Seat["draws"]): boolean {
    const obstacle = this.ledger.obstacleTo(tenant, requests, draws);
    this.held ||= obstacle === "held";
    return !obstacle;
  }

  /** Keeps the task's seat on the node if it is the best so far. Returns whether it has one. */
  private consider(turn: Turn, node: NodeBook | undefined, onlyReserved: boolean = false): boolean {
    this.visits++;
    if (!node || !isActive(node)) return false;
    const { spec, process } = turn.run;
    const crowding = turn.layout?.obstacleOn(node.record);
    if (crowding && (crowding !== "upgrade" || this.keepsUpgradeDomains)) return false;
    const guest = this.indexes.hostsOf(process).has(node.record.name);
    const seat = mayStartOn(spec, node.record) && seatOn(this.state, node, spec, guest);
    if (!seat || !fits(this.state, seat, spec, this.indexes.ceiling)) {
      this.vainVisits++;
      return false;
    }
    if (onlyReserved && !seat.reserved) return false;
    if (!this.isAllowed(turn, guest ? turn.guestRequests : turn.requests, seat.draws)) return false;
    if (!this.best || this.compare(seat, this.best, turn) < 0) this.best = seat;
    return true;
  }

  private compare(one: Seat, two: Seat, turn: Turn): number {
    return (
      Number(two.reserved) - Number(one.reserved) ||
      this.costOf(one.node, turn) - this.costOf(two.node, turn) ||
      compareText(one.node.record.name, two.node.record.name)
    );
  }

  private costOf(node: NodeBook, { requests }: Turn): number {
    const { space } = this;
    if (this.state.cluster.settings.strategy === "spread") return fullness(node);
    return mismatch(
      proportions(space, requests),
      freeProportions(space, node),
      0,
      node.tasks.size === 0,
    );
  }
}
