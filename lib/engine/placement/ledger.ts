/**
 * What quota and fairness need to know of the roles, during one pass of placement. It starts from
 * their books, and follows each placement in one flat array; the books catch up after the pass.
 */
import { amountOf } from "@/lib/model/amounts";
import { RATIO_SCALE } from "@/lib/model/fields";
import type { Draw } from "@/lib/model/records";
import { isWithin, parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { isOverbooked } from "../capacity";
import { clusterFree, consumed, roleAccount, weightOf } from "../read";
import type { ClusterState, RoleBook } from "../state";
import { compareShares, type Share } from "./share";
import type { Space, Vector } from "./space";

/** A role, as the ledger knows it. */
export interface Tenant {
  readonly path: string;
  /** The root has none. */
  readonly parent: Tenant | undefined;
  /** Numbers the tenants from 0. */
  readonly id: number;
  /** In millionths. */
  readonly weight: number;
  running: number;
  ownRunning: number;
}

/** `limit` and `full` are outright. `held` is room that exists, but is owed to another role. */
export type Obstacle = "limit" | "full" | "held";

/** A slack that a task would break. */
export interface Breach {
  readonly obstacle: Obstacle;
  /** The role whose limit it is, or the root. */
  readonly role: string;
  readonly resource: string;
  /** What is left under the limit, or free on the nodes. */
  readonly room: number;
  /** How much of that is held for roles below, other than on the task's own account. */
  readonly owed: number;
  /** How much more room it would take. */
  readonly short: number;
}

const REQUESTED = 0;
const OWN_REQUESTED = 1;
/** The guarantee less what is consumed. */
const UNMET = 2;
/** The limit less what is consumed. For the root, the unreserved free room on active nodes. */
const ROOM = 3;
const OWED_TO_CHILDREN = 4;
const FIELDS = 5;

/** No slack may go below zero, or further below. */
export function breaks(slack: number, change: number): boolean {
  return change < 0 && slack + change < 0;
}

export class Ledger {
  readonly mostTenants: number;
  private readonly tenants = new Map<string, Tenant>();
  private readonly cells: Float64Array;
  private readonly width: number;
  /** By resource. There a task may take more than the free room, and so lower it by less than it takes. */
  private readonly overbooked: readonly boolean[];
  private readonly candidate: Share = { allocated: 0, total: 1, weight: 1 };

  constructor(
    private readonly state: ClusterState,
    private readonly space: Space,
  ) {
    this.width = space.resources.length;
    this.overbooked = space.resources.map((name) => isOverbooked(state.cluster.settings, name));
    this.mostTenants = state.roles.size;
    this.cells = new Float64Array(this.mostTenants * this.width * FIELDS);
  }

  /** A placement makes stale only the books of its own lineage, whose tenants are open by then. */
  tenant(path: string): Tenant {
    return this.tenants.get(path) ?? this.open(this.state.roles.get(path) as RoleBook);
  }

  /** Whether the task goes ahead of others: its role or an ancestor lacks something it requests. */
  servesGuarantee(tenant: Tenant, requests: Vector): boolean {
    for (let role = tenant; role.parent; role = role.parent) {
      for (let at = 0; at < this.width; at++) {
        if (requests[at] !== 0 && this.read(this.rowOf(role, at) + UNMET) > 0) return true;
      }
    }
    return false;
  }

  /** The first slack that it would break. Given `breaches`, it goes on, and lists them all there. */
  obstacleTo(
    tenant: Tenant,
    requests: Vector,
    draws: readonly Draw[],
    breaches?: Breach[],
  ): Obstacle | undefined {
    for (let at = 0; at < this.width; at++) {
      const request = requests[at] as number;
      // How much less the role in hand would owe its children.
      let repaid = 0;
      for (let role: Tenant | undefined = tenant; role && request > 0; role = role.parent) {
        const row = this.rowOf(role, at);
        const rise = request - this.drawnWithin(role, draws, at);
        const room = this.read(row + ROOM);
        const owed = this.read(row + OWED_TO_CHILDREN) - repaid;
        if (!role.parent && this.overbooked[at]) {
          if (owed === 0) break;
        } else if (breaks(room, -rise)) {
          const obstacle = role.parent ? "limit" : "full";
          if (!breaches) return obstacle;
          breaches.push({ obstacle, ...this.placeOf(role, at), room, owed, short: rise - room });
        }
        if (owed > 0 && breaks(room - owed - repaid, repaid - rise)) {
          if (!breaches) return "held";
          const short = rise + owed - room;
          breaches.push({ obstacle: "held", ...this.placeOf(role, at), room, owed, short });
        }
        repaid = this.owed(row, 0, 0) - this.owed(row, rise, repaid);
      }
    }
    return breaches?.[0]?.obstacle;
  }

  /** Takes note of a task that its node's book has taken. Returns whether more is owed to nobody than before. */
  charge(tenant: Tenant, requests: Vector, draws: readonly Draw[]): boolean {
    let eased = false;
    tenant.ownRunning++;
    for (let role: Tenant | undefined = tenant; role; role = role.parent) role.running++;
    for (let at = 0; at < this.width; at++) {
      const request = requests[at] as number;
      this.add(this.rowOf(tenant, at) + OWN_REQUESTED, request);
      let repaid = 0;
      for (let role: Tenant | undefined = tenant; role && request > 0; role = role.parent) {
        const row = this.rowOf(role, at);
        const rise = request - this.drawnWithin(role, draws, at);
        const owed = this.owed(row, 0, 0);
        this.add(row + REQUESTED, request);
        this.add(row + UNMET, -rise);
        this.add(row + ROOM, -rise);
        this.add(row + OWED_TO_CHILDREN, -repaid);
        eased ||= repaid > rise;
        if (!role.parent && this.overbooked[at]) {
          this.cells[row + ROOM] = clusterFree(this.state, this.space.resources[at] as string);
          eased ||= repaid > 0;
        }
        repaid = owed - this.owed(row, 0, 0);
      }
    }
    return eased;
  }

  /** Sets `share` to the dominant one of the role's subtree, or with `own` of its own work. */
  measureShare(tenant: Tenant, own: boolean, share: Share): void {
    const { candidate } = this;
    share.allocated = 0;
    share.total = 1;
    share.weight = candidate.weight = own ? RATIO_SCALE : tenant.weight;
    for (let at = 0; at < this.width; at++) {
      candidate.allocated = this.read(this.rowOf(tenant, at) + (own ? OWN_REQUESTED : REQUESTED));
      candidate.total = this.space.totals[at] as number;
      if (candidate.total === Infinity || compareShares(candidate, share) <= 0) continue;
      share.allocated = candidate.allocated;
      share.total = candidate.total;
    }
  }

  private open(book: RoleBook): Tenant {
    const { state } = this;
    const { path, running, ownRunning } = book;
    const parent = path === ROOT_ROLE ? undefined : this.tenant(parentOf(path));
    const weight = Math.round(weightOf(book) * RATIO_SCALE);
    const tenant = { path, parent, id: this.tenants.size, weight, running, ownRunning };
    this.space.resources.forEach((resource, at) => {
      const [row, account] = [this.rowOf(tenant, at), roleAccount(book, resource)];
      // Where pending tasks count, the limits had their say when the task was admitted.
      const limit = state.cluster.settings.quotaCountsPending ? Infinity : account.limit;
      this.add(row + REQUESTED, account.requested);
      this.add(row + OWN_REQUESTED, account.ownRequested);
      this.add(row + UNMET, account.guarantee - consumed(account));
      this.add(row + ROOM, parent ? limit - consumed(account) : clusterFree(state, resource));
      this.add(row + OWED_TO_CHILDREN, account.owedToChildren);
    });
    this.tenants.set(path, tenant);
    return tenant;
  }

  /** What the role would be owed, had it consumed `rise` more and owed its children `repaid` less. */
  private owed(row: number, rise: number, repaid: number): number {
    return Math.max(0, this.read(row + UNMET) - rise, this.read(row + OWED_TO_CHILDREN) - repaid);
  }

  /** What a subtree's own reservations supply was consumed already, while idle. */
  private drawnWithin(role: Tenant, draws: readonly Draw[], at: number): number {
    if (draws.length === 0) return 0;
    let drawn = 0;
    for (const { reservation, amounts } of draws) {
      const owner = this.state.reservations.get(reservation)?.record.role;
      if (owner === undefined || !isWithin(owner, role.path)) continue;
      drawn += amountOf(amounts, this.space.resources[at] as string);
    }
    return drawn;
  }

  private placeOf({ path }: Tenant, at: number): Pick<Breach, "role" | "resource"> {
    return { role: path, resource: this.space.resources[at] as string };
  }

  private rowOf(tenant: Tenant, at: number): number {
    return (tenant.id * this.width + at) * FIELDS;
  }

  private read(cell: number): number {
    return this.cells[cell] as number;
  }

  private add(cell: number, amount: number): void {
    this.cells[cell] = this.read(cell) + amount;
  }
}
