/** The indexes of nodes that one pass of placement uses, each built only if it turns out to be needed. */
import { amountOf, isNothing } from "@/lib/model/amounts";
import { containsPorts, formatPorts, portsOverlap } from "@/lib/model/ports";
import type { TaskSpec } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { processKeyOf } from "../charges";
import { eligibilityKeyOf, mayStartOn } from "../eligibility";
import { idleOf, isActive } from "../read";
import type { Ceiling, Draft, NodeBook, ReservationBook, WorkloadBook } from "../state";
import { Selection } from "../table";
import type { Run } from "./backlog";
import { addTo } from "./groups";
import { NodeIndex, type Scope } from "./node-index";
import type { Space } from "./space";
import { returnIndex, takeIndex } from "./spare-index";

/** An index that hears of changes only when it is about to be used. */
interface Lazy {
  readonly index: NodeIndex;
  readonly changed: Set<NodeBook>;
}

const MOST_NARROWED = 32;
const NO_HOSTS: ReadonlySet<string> = new Set();

const HOSTS = new Selection(({ record, slots }: WorkloadBook) =>
  (record.process === undefined ? [] : slots).flatMap((task) => {
    const process = task && !task.guest ? processKeyOf(task.spec) : undefined;
    return process !== undefined && task?.node ? [{ process, node: task.node }] : [];
  }),
);

const USABLE = new Selection((reservation: ReservationBook) =>
  reservation.record.ports.length > 0 || !isNothing(idleOf(reservation))
    ? [reservation.record]
    : [],
);

/** Equal for specs that are barred from the same nodes, room aside. Never a process's key. */
function accessKeyOf(spec: TaskSpec): string {
  return `${formatPorts(spec.ports)} ${eligibilityKeyOf(spec)}`;
}

export class Indexes {
  private all: NodeIndex | undefined;
  private readonly byRole = new Map<string, Lazy>();
  private readonly byReservedNode = new Map<string, Set<Lazy>>();
  private readonly narrowed = new Map<string, Lazy>();
  private readonly wasted = new Map<string, number>();
  /** The ids of the reservations that had something idle when the pass began, by role and node. */
  private readonly reserved = new Map<string, Map<string, string[]>>();
  private readonly hosts = new Map<string, Set<string>>();
  /** How many nodes have been measured for an index. */
  effort = 0;

  private constructor(
    private readonly state: Draft,
    private readonly space: Space,
    /** The one up to which they count room. */
    readonly ceiling: Ceiling,
  ) {}

  static *of(state: Draft, space: Space, runs: readonly Run[], ceiling: Ceiling): Steps<Indexes> {
    const indexes = new Indexes(state, space, ceiling);
    yield* pace(yield* state.reservations.select(USABLE), ({ id, role, node }) => {
      const byNode = indexes.reserved.get(role) ?? new Map<string, string[]>();
      indexes.reserved.set(role, byNode.set(node, [...(byNode.get(node) ?? []), id]));
    });
    if (runs.some(({ process }) => process !== undefined)) {
      const hosts = yield* state.workloads.select(HOSTS);
      yield* pace(hosts, ({ process, node }) => addTo(indexes.hosts, process, node));
    }
    return indexes;
  }

  /** Of the unreserved room on every active node. */
  get unreserved(): NodeIndex {
    return (this.all ??= takeIndex(this.state, this.space, this.ceiling));
  }

  /** To be called when the pass is over, and the books are tidy. */
  close(): void {
    if (this.all) returnIndex(this.state, this.space, this.ceiling, this.all);
    this.all = undefined;
  }

  hasReserved(role: string): boolean {
    return this.reserved.has(role);
  }

  /** Of the nodes where the role has something reserved and idle. */
  reservedFor(role: string): NodeIndex {
    return this.caughtUp(this.byRole.get(role) ?? this.indexReserved(role));
  }

  /** The nodes on which the process runs. */
  hostsOf(process: string | undefined): ReadonlySet<string> {
    return (process !== undefined && this.hosts.get(process)) || NO_HOSTS;
  }

  /** Of the process's hosts, once going through them has cost as much as an index would. */
  hosting(process: string): NodeIndex | undefined {
    const index = this.narrowedTo(process, (node) => this.hostsOf(process).has(node.record.name));
    if (!index) this.waste(process, this.hostsOf(process).size);
    return index;
  }

  /** Of unreserved room, without the nodes that bar the spec or lack its ports, once those have been in the way. */
  openTo(spec: TaskSpec): NodeIndex {
    const admits = ({ record, usedPorts }: NodeBook): boolean =>
      containsPorts(record.ports, spec.ports) &&
      !portsOverlap(usedPorts, spec.ports) &&
      mayStartOn(spec, record);
    return this.narrowedTo(accessKeyOf(spec), admits) ?? this.unreserved;
  }

  noteInTheWay(spec: TaskSpec, nodes: number): void {
    if (nodes > 0) this.waste(accessKeyOf(spec), nodes);
  }

  noteStarted({ process }: Run, node: NodeBook): void {
    this.all?.update(node);
    if (process !== undefined) addTo(this.hosts, process, node.record.name);
    if (this.narrowed.size > 0) this.narrowed.forEach(({ changed }) => changed.add(node));
    if (node.reservations.length === 0) return;
    this.byReservedNode.get(node.record.name)?.forEach(({ changed }) => changed.add(node));
  }

  private indexReserved(role: string): Lazy {
    const byNode = this.reserved.get(role) ?? new Map<string, string[]>();
    const index = this.build(
      [...byNode.keys()].map((name) => this.state.nodes.get(name) as NodeBook),
      {
        withReserved: true,
        admits: (node) => this.hasIdle(node, byNode.get(node.record.name) ?? []),
      },
    );
    const lazy = { index, changed: new Set<NodeBook>() };
    this.byRole.set(role, lazy);
    for (const name of byNode.keys()) addTo(this.byReservedNode, name, lazy);
    return lazy;
  }

  private waste(key: string, visits: number): void {
    this.wasted.set(key, (this.wasted.get(key) ?? 0) + visits);
  }

  private narrowedTo(key: string, admits: (node: NodeBook) => boolean): NodeIndex | undefined {
    let lazy = this.narrowed.get(key);
    if (!lazy) {
      if ((this.wasted.get(key) ?? 0) < this.state.nodes.size) return undefined;
      this.wasted.delete(key);
      const [oldest] = this.narrowed.keys();
      if (oldest !== undefined && this.narrowed.size === MOST_NARROWED)
        this.narrowed.delete(oldest);
      lazy = { index: this.build(this.state.nodes.values(), { admits }), changed: new Set() };
      this.narrowed.set(key, lazy);
    }
    return this.caughtUp(lazy);
  }

  private build(nodes: readonly NodeBook[], scope: Scope): NodeIndex {
    this.effort += nodes.length;
    return new NodeIndex(nodes.filter(isActive), this.space, this.state.cluster.settings.strategy, {
      ...scope,
      ceiling: this.ceiling,
    });
  }

  private caughtUp({ index, changed }: Lazy): NodeIndex {
    if (changed.size === 0) return index;
    this.effort += changed.size;
    for (const node of changed) index.update(node);
    changed.clear();
    return index;
  }

  private hasIdle(node: NodeBook, ids: readonly string[]): boolean {
    return ids.some((id) => {
      const { record, used } = this.state.reservations.get(id) as ReservationBook;
      for (const resource in record.resources) {
        if (amountOf(used, resource) < amountOf(record.resources, resource)) return true;
      }
      return !containsPorts(node.usedPorts, record.ports);
    });
  }
}
