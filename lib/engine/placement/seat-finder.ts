/** Chooses where a task goes: usable reservations first, then the strategy, then the name. */
import { amountOf, isNothing } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import type { TaskRecord, TaskSpec } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { chargesOf, processKeyOf } from "../charges";
import {
  clusterCapacity,
  idleOf,
  isActive,
  nodeAccount,
  reservationsOn,
  tasksOf,
  unreservedRoom,
} from "../read";
import type { ClusterState, NodeBook, RoleBook } from "../state";
import type { Run } from "./backlog";
import type { Total } from "./dominant-share";
import { acceptsPool, fits, NO_DRAWS, type Seat, seatOn } from "./fit";
import { type Demand, type IndexShape, NodeIndex } from "./node-index";
import { obstacleTo } from "./quota";
import { freeProportions, fullness, mismatch, proportions } from "./strategy";

/** `held` means that room owed to a guarantee was in the way, which another placement may change. */
export type Search = Seat | "held" | "none";

function addTo<Key, Value>(groups: Map<Key, Set<Value>>, key: Key, value: Value): void {
  groups.set(key, (groups.get(key) ?? new Set<Value>()).add(value));
}

/** Serves one pass of placement, building each index only if that pass turns out to need it. */
export class SeatFinder {
  private readonly shape: IndexShape;
  private readonly demands = new Map<TaskSpec, Demand>();
  private readonly reservedNodes = new Map<string, Set<string>>();
  /** By the role whose reservations they hold; `*` has the unreserved room of every active node. */
  private readonly indexes = new Map<string, NodeIndex>();
  /** Runs that no reservation has room for, which stays so for the rest of the pass. */
  private readonly outOfReservations = new Set<Run>();
  private processHosts: Map<string, Set<string>> | undefined;

  constructor(
    private readonly state: ClusterState,
    totals: readonly Total[],
  ) {
    const resources = new Set(["cpu", ...state.room.keys()]);
    this.shape = { strategy: state.cluster.settings.strategy, resources: [...resources], totals };
    for (const { record } of state.reservations.values()) {
      addTo(this.reservedNodes, record.role, record.node);
    }
  }

  /** `lineage` runs from the run's role up to the root. */
  find(run: Run, lineage: readonly RoleBook[]): Search {
    const { state } = this;
    const { spec } = run;
    const hosts = this.hostsOf(spec);
    let held = false;
    const allowed = ({ guest, draws }: Pick<Seat, "guest" | "draws">): boolean => {
      const obstacle = obstacleTo(state, lineage, chargesOf(spec, guest), draws);
      held ||= obstacle?.kind === "held";
      return !obstacle;
    };
    const seatAt = (node: NodeBook | undefined): Seat | undefined => {
      if (!node || !isActive(node)) return undefined;
      const seat = seatOn(state, node, spec, hosts?.has(node.record.name) ?? false);
      return fits(state, seat, spec) && allowed(seat) ? seat : undefined;
    };
    let best: Seat | undefined;
    const consider = (seat: Seat | undefined): void => {
      if (seat && (!best || this.compare(seat, best, spec) < 0)) best = seat;
    };
    const search = (pool: string): void => {
      // The last seat that the index is given is the one it settles on.
      let chosen: Seat | undefined;
      this.indexOf(pool).find(this.demandOf(spec), (node) => {
        const seat = seatAt(node);
        if (!seat || (pool !== DEFAULT_ROLE && !seat.reserved)) return false;
        chosen = seat;
        return true;
      });
      consider(chosen);
    };
    const outcome = (): Search => best ?? (held ? "held" : "none");

    if (run.pinnedTo !== null) {
      consider(seatAt(state.nodes.get(run.pinnedTo)));
      return outcome();
    }
    hosts?.forEach((name) => consider(seatAt(state.nodes.get(name))));
    if (!this.isConceivable(spec)) return outcome();
    const pools = this.outOfReservations.has(run) ? [] : this.reservedPools(spec, lineage);
    pools.forEach(search);
    if (best?.reserved || !this.mayGoUnreserved(spec)) return outcome();
    // Without a reservation to draw on, quota has the same answer on every node.
    if (allowed({ guest: false, draws: NO_DRAWS })) {
      if (pools.length > 0) this.outOfReservations.add(run);
      search(DEFAULT_ROLE);
    }
    return outcome();
  }

  /** To be called when a task has started. */
  noteStarted({ node: name, spec }: TaskRecord): void {
    const node = name === null ? undefined : this.state.nodes.get(name);
    if (!node) return;
    this.indexes.get(DEFAULT_ROLE)?.update(node);
    if (node.reservations.length > 0) {
      const roles = new Set(reservationsOn(this.state, node).map(({ record }) => record.role));
      for (const role of roles) this.indexes.get(role)?.update(node);
    }
    const process = processKeyOf(spec);
    if (process !== undefined && this.processHosts) {
      addTo(this.processHosts, process, node.record.name);
    }
  }

  /** The indexes have no dimension for a resource that no node has. */
  private isConceivable(spec: TaskSpec): boolean {
    return chargesOf(spec, false).every(
      ({ resource, request }) => request <= clusterCapacity(this.state, resource),
    );
  }

  private mayGoUnreserved(spec: TaskSpec): boolean {
    return acceptsPool(spec, DEFAULT_ROLE) || (isNothing(spec.requests) && spec.ports.length === 0);
  }

  private reservedPools(spec: TaskSpec, lineage: readonly RoleBook[]): string[] {
    if (this.reservedNodes.size === 0) return [];
    return lineage
      .map(({ path }) => path)
      .filter((role) => this.reservedNodes.has(role) && acceptsPool(spec, role));
  }

  private compare(one: Seat, two: Seat, spec: TaskSpec): number {
    const { strategy, totals } = this.shape;
    const wanted = this.demandOf(spec).proportions;
    const cost = ({ node }: Seat): number =>
      strategy === "spread"
        ? fullness(node)
        : mismatch(wanted, freeProportions(totals, node), 0, node.tasks.size === 0);
    return (
      Number(two.reserved) - Number(one.reserved) ||
      cost(one) - cost(two) ||
      compareText(one.node.record.name, two.node.record.name)
    );
  }

  private demandOf(spec: TaskSpec): Demand {
    let demand = this.demands.get(spec);
    if (!demand) {
      const requestOf = (resource: string): number => amountOf(spec.requests, resource);
      demand = {
        amounts: new Float64Array(this.shape.resources.map(requestOf)),
        proportions: proportions(
          this.shape.strategy === "pack" ? this.shape.totals : [],
          requestOf,
        ),
      };
      this.demands.set(spec, demand);
    }
    return demand;
  }

  private indexOf(pool: string): NodeIndex {
    let index = this.indexes.get(pool);
    if (!index) {
      const { state, shape } = this;
      const reserved = this.reservedNodes.get(pool);
      index = reserved
        ? new NodeIndex(
            [...reserved].flatMap((name) => state.nodes.get(name) ?? []).filter(isActive),
            shape,
            (node, resource) => this.roomWithReservation(node, resource, pool),
          )
        : new NodeIndex(state.nodes.values().filter(isActive), shape, (node, resource) =>
            unreservedRoom(nodeAccount(node, resource)),
          );
      this.indexes.set(pool, index);
    }
    return index;
  }

  private roomWithReservation(node: NodeBook, resource: string, role: string): number {
    const hasIdle = reservationsOn(this.state, node).some(
      (one) => one.record.role === role && (one.record.ports.length > 0 || !isNothing(idleOf(one))),
    );
    const { capacity, requested } = nodeAccount(node, resource);
    return hasIdle ? Math.max(0, capacity - requested) : -1;
  }

  /** The nodes on which the task's process already runs. */
  private hostsOf(spec: TaskSpec): ReadonlySet<string> | undefined {
    const process = processKeyOf(spec);
    if (process === undefined) return undefined;
    if (!this.processHosts) {
      this.processHosts = new Map();
      for (const workload of this.state.workloads.values()) {
        if (workload.record.process === undefined) continue;
        for (const task of tasksOf(workload)) {
          const key = processKeyOf(task.spec);
          if (key !== undefined && task.node !== null) addTo(this.processHosts, key, task.node);
        }
      }
    }
    return this.processHosts.get(process);
  }
}
