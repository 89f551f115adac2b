/** Puts one task to one node, with placement's own checks, and says which it fails first. */
import { type Amounts, amountOf, NO_AMOUNTS } from "@/lib/model/amounts";
import { containsPorts } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { type Charge, chargesOf } from "../charges";
import { ProcessRoster } from "../commands/processes";
import type { Layout } from "../domains";
import { barringTaints, meetsConstraint } from "../eligibility";
import { Layouts } from "../layouts";
import {
  acceptsPool,
  drawnIn,
  lackOf,
  mayUse,
  portsFit,
  type Seat,
  seatOn,
} from "../placement/fit";
import { isActive, nodeAccount, reservationsOn } from "../read";
import type { ClusterState, NodeBook, ReservationBook } from "../state";

/** A node that passes these is eligible, whatever its room. */
export const RULES = ["state", "pinned", "constraint", "taint", "pool", "ports", "apart"] as const;
export type Rule = (typeof RULES)[number];
export type Check = Rule | "size" | "room" | "port-taken";

export interface Verdict {
  readonly node: NodeBook;
  /** Undefined where the task fits. Quota is not asked. */
  readonly failed: Check | undefined;
  /** On an eligible node. */
  readonly seat?: Seat;
  readonly lacks: Amounts;
}

export class Examiner {
  private readonly layout: Layout | undefined;
  private readonly charges: readonly Charge[];
  readonly takesUnreserved: boolean;

  /** The task must be pending in `state`. */
  constructor(
    private readonly state: ClusterState,
    readonly task: TaskRecord,
    private readonly processes: ProcessRoster = new ProcessRoster(state),
  ) {
    this.layout = task.pinnedTo === null ? new Layouts(state).of(task) : undefined;
    this.charges = chargesOf(task.spec, false);
    this.takesUnreserved = acceptsPool(task.spec, DEFAULT_ROLE);
  }

  /** Whether both have the same verdict on a node whose book and reservations are the same. */
  agreesWith({ task, layout }: Examiner): boolean {
    return task === this.task && task.spec.process === undefined && !layout && !this.layout;
  }

  verdictOn(node: NodeBook): Verdict {
    if (!isActive(node)) return { node, failed: "state", lacks: NO_AMOUNTS };
    return this.verdictIfActive(node);
  }

  verdictIfActive(node: NodeBook): Verdict {
    const { state, task } = this;
    const { spec } = task;
    const guest = this.processes.first(node.record.name, spec) !== undefined;
    const rule = this.ruleBrokenOn(node, guest);
    if (rule) return { node, failed: rule, lacks: NO_AMOUNTS };

    const seat = seatOn(state, node, spec, guest);
    let lacks: Record<string, number> | undefined;
    let isTooSmall = false;
    for (const { resource, request } of guest ? chargesOf(spec, true) : this.charges) {
      if (request === 0) continue;
      const drawn = drawnIn(seat.draws, resource);
      const lack = lackOf(nodeAccount(node, resource), request, drawn, spec, "hardCeiling");
      if (lack === 0) continue;
      (lacks ??= {})[resource] = lack;
      isTooSmall ||= request > this.sizeOf(node, resource);
    }
    if (lacks) return { node, failed: isTooSmall ? "size" : "room", seat, lacks };
    const failed = portsFit(state, node, spec) ? undefined : "port-taken";
    return { node, failed, seat, lacks: NO_AMOUNTS };
  }

  /** The most that the task could have of the node, were it empty. */
  sizeOf(node: NodeBook, resource: string): number {
    const { capacity, hardCeiling } = nodeAccount(node, resource);
    const whole = Math.max(capacity, hardCeiling);
    if (this.takesUnreserved) return whole;
    const reserved = this.usableOn(node).map(({ record }) => amountOf(record.resources, resource));
    return Math.min(
      whole,
      reserved.reduce((sum, amount) => sum + amount, 0),
    );
  }

  /** What the task could have of the node now. */
  roomOn(node: NodeBook, resource: string): number {
    const account = nodeAccount(node, resource);
    const all = Math.max(account.capacity, account.hardCeiling);
    if (all === Infinity) return this.takesUnreserved ? Infinity : this.idleOn(node, resource);
    return Math.max(
      0,
      all - lackOf(account, all, this.idleOn(node, resource), this.task.spec, "hardCeiling"),
    );
  }

  private idleOn(node: NodeBook, resource: string): number {
    return this.usableOn(node).reduce(
      (sum, { record, used }) =>
        sum + amountOf(record.resources, resource) - amountOf(used, resource),
      0,
    );
  }

  private usableOn(node: NodeBook): ReservationBook[] {
    return reservationsOn(this.state, node).filter(({ record }) => mayUse(this.task.spec, record));
  }

  private ruleBrokenOn(node: NodeBook, guest: boolean): Rule | undefined {
    const { spec, pinnedTo } = this.task;
    const { record } = node;
    if (pinnedTo !== null && pinnedTo !== record.name) return "pinned";
    if (!meetsConstraint(spec, record)) return "constraint";
    if (barringTaints(spec, record).length > 0) return "taint";
    if (!this.takesUnreserved && this.usableOn(node).length === 0) {
      if (spec.ports.length > 0 || chargesOf(spec, guest).some(({ request }) => request > 0))
        return "pool";
    }
    if (!containsPorts(record.ports, spec.ports)) return "ports";
    const crowding = this.layout?.obstacleOn(record);
    return crowding && crowding !== "upgrade" ? "apart" : undefined;
  }
}
