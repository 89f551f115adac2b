/** The indexes of nodes that one pass of placement uses, each built only if it turns out to be needed. */
import { isNothing } from "@/lib/model/amounts";
import { containsPorts, formatPorts, type Ports, portsOverlap } from "@/lib/model/ports";
import { pace, type Steps } from "@/lib/model/steps";
import { processKeyOf } from "../charges";
import { idleOf, isActive, reservationsOn } from "../read";
import type { ClusterState, NodeBook, WorkloadBook } from "../state";
import { Selection } from "../table";
import type { Run } from "./backlog";
import { addTo } from "./groups";
import { NodeIndex, type Scope } from "./node-index";
import type { Space } from "./space";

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

export class Indexes {
  private all: NodeIndex | undefined;
  private readonly byRole = new Map<string, Lazy>();
  private readonly narrowed = new Map<string, Lazy>();
  private readonly wasted = new Map<string, number>();
  private readonly reservedNodes = new Map<string, Set<string>>();
  private readonly reservingRoles = new Map<string, Set<string>>();
  private readonly hosts = new Map<string, Set<string>>();
  /** How many nodes have been put in an index. */
  effort = 0;

  private constructor(
    private readonly state: ClusterState,
    private readonly space: Space,
  ) {}

  static *of(state: ClusterState, space: Space, runs: readonly Run[]): Steps<Indexes> {
    const indexes = new Indexes(state, space);
    yield* pace(state.reservations.values(), ({ record }) => {
      addTo(indexes.reservedNodes, record.role, record.node);
      addTo(indexes.reservingRoles, record.node, record.role);
    });
    if (runs.some(({ process }) => process !== undefined)) {
      const hosts = yield* state.workloads.select(HOSTS);
      yield* pace(hosts, ({ process, node }) => addTo(indexes.hosts, process, node));
    }
    return indexes;
  }

  /** Of the unreserved room on every active node. */
  get unreserved(): NodeIndex {
    return (this.all ??= this.build(this.state.nodes.values(), {}));
  }

  /** Of the nodes where the role has something reserved and idle. */
  reservedFor(role: string): NodeIndex | undefined {
    let lazy = this.byRole.get(role);
    if (!lazy) {
      const names = this.reservedNodes.get(role);
      if (!names) return undefined;
      const nodes = [...names].map((name) => this.state.nodes.get(name) as NodeBook);
      const index = this.build(nodes, {
        withReserved: true,
        admits: (node) => this.hasIdle(node, role),
      });
      this.byRole.set(role, (lazy = { index, changed: new Set() }));
    }
    return this.caughtUp(lazy);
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

  /** Of unreserved room, without the nodes that lack the ports once those have been in the way. */
  offering(ports: Ports): NodeIndex {
    const admits = (node: NodeBook): boolean =>
      containsPorts(node.record.ports, ports) && !portsOverlap(node.usedPorts, ports);
    return this.narrowedTo(formatPorts(ports), admits) ?? this.unreserved;
  }

  notePortsInTheWay(ports: Ports, nodes: number): void {
    this.waste(formatPorts(ports), nodes);
  }

  noteStarted({ process }: Run, node: NodeBook): void {
    this.all?.update(node);
    if (process !== undefined) addTo(this.hosts, process, node.record.name);
    if (this.narrowed.size > 0) this.narrowed.forEach(({ changed }) => changed.add(node));
    if (node.reservations.length === 0) return;
    for (const role of this.reservingRoles.get(node.record.name) ?? []) {
      this.byRole.get(role)?.changed.add(node);
    }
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
    return new NodeIndex(
      nodes.filter(isActive),
      this.space,
      this.state.cluster.settings.strategy,
      scope,
    );
  }

  private caughtUp({ index, changed }: Lazy): NodeIndex {
    if (changed.size === 0) return index;
    for (const node of changed) index.update(node);
    changed.clear();
    return index;
  }

  private hasIdle(node: NodeBook, role: string): boolean {
    return reservationsOn(this.state, node).some(
      (one) =>
        one.record.role === role &&
        !(isNothing(idleOf(one)) && containsPorts(node.usedPorts, one.record.ports)),
    );
  }
}
