/** The rules that keep the replicas of one partition apart: by node, property, fault domain and upgrade domain. */
import type { NodeRecord, PlacementRules } from "@/lib/model/records";
import type { DomainRule, Settings } from "@/lib/model/settings";
import { eligibilityKeyOf, faultLevelsOf, mayStartOn, propertyOf } from "./eligibility";
import { isActive } from "./read";
import type { ClusterState } from "./state";

/** One way of dividing the nodes: by a property, a level of the fault domains, or the upgrade domains. */
export interface Level {
  readonly kind: "spread" | "fault" | "upgrade";
  /** The most replicas in one domain, where the workload says. */
  readonly most?: number;
  /** Undefined for a node that has none, to which the level does not apply. */
  readonly domainOf: (node: NodeRecord) => string | undefined;
  /** Those that have a usable node. */
  readonly domains: ReadonlySet<string>;
}

/** The nodes that some work may use, as the domain rules see them. */
export interface Terrain {
  readonly nodes: number;
  /** The hardest first, and the fault levels from the top down. Those that cannot bind are left out. */
  readonly levels: readonly Level[];
}

const MOST_FAULT_LEVELS = 8;
const faultPaths = new WeakMap<NodeRecord, readonly string[]>();

/** `fd:/dc1/r2` gives `dc1` and `dc1/r2`. */
function faultPathOf(node: NodeRecord): readonly string[] {
  let path = faultPaths.get(node);
  if (!path) {
    const parts = faultLevelsOf(node);
    path = parts.slice(0, MOST_FAULT_LEVELS).map((_, at) => parts.slice(0, at + 1).join("/"));
    faultPaths.set(node, path);
  }
  return path;
}

function terrainOf(nodes: readonly NodeRecord[], { apart, spread = [] }: PlacementRules): Terrain {
  const level = (kind: Level["kind"], domainOf: Level["domainOf"]): Level => {
    const domains = new Set<string>();
    for (const node of nodes) {
      const domain = domainOf(node);
      if (domain !== undefined) domains.add(domain);
    }
    return { kind, domainOf, domains };
  };
  const depth = nodes.reduce((most, node) => Math.max(most, faultPathOf(node).length), 0);
  const levels: Level[] = spread.map(({ by, most }) => ({
    ...level("spread", (node) => propertyOf(node, by)),
    most,
  }));
  if (apart === "domains") {
    for (let at = 0; at < depth; at++) {
      levels.push(level("fault", (node) => faultPathOf(node)[at] ?? faultPathOf(node).at(-1)));
    }
    levels.push(level("upgrade", (node) => node.upgradeDomain));
  }
  const binds = ({ most, domains }: Level): boolean => most !== undefined || domains.size > 1;
  return { nodes: nodes.length, levels: levels.filter(binds) };
}

const NO_TERRAIN: Terrain = { nodes: 0, levels: [] };

/** The terrain of each kind of work, worked out once. For as long as no node's record changes. */
export class Terrains {
  private readonly known = new Map<string, Terrain>();

  constructor(private readonly state: ClusterState) {}

  of(rules: PlacementRules): Terrain {
    if (rules.apart !== "domains" && !rules.spread) return NO_TERRAIN;
    const key = JSON.stringify([rules.apart, rules.spread, eligibilityKeyOf(rules)]);
    let terrain = this.known.get(key);
    if (!terrain) {
      const usable = this.state.nodes
        .values()
        .filter((node) => isActive(node) && mayStartOn(rules, node.record));
      const records = usable.map(({ record }) => record);
      this.known.set(key, (terrain = terrainOf(records, rules)));
    }
    return terrain;
  }
}

/** So few that losing the domain leaves a majority, or one more if the domains could not hold them all. */
export function quorumSafeMost(target: number, domains: number): number {
  const most = Math.max(1, target - (Math.floor(target / 2) + 1));
  return most * domains < target ? most + 1 : most;
}

/** The rule in force, with `adaptive` resolved. */
export function ruleFor(
  { nodes, levels }: Terrain,
  kind: Level["kind"],
  target: number,
  settings: Settings,
): Exclude<DomainRule, "adaptive"> {
  const rule = kind === "fault" ? settings.faultDomainRule : settings.upgradeDomainRule;
  if (rule !== "adaptive") return rule;
  const count = (of: Level["kind"]): number =>
    levels.find((level) => level.kind === of)?.domains.size ?? 1;
  const [fault, upgrade] = [count("fault"), count("upgrade")];
  const dividesEvenly = target % fault === 0 && target % upgrade === 0;
  return dividesEvenly && nodes <= fault * upgrade ? "quorumSafe" : "maxDifference";
}

/** A partition's replicas in each domain of one level. */
class Tally {
  private readonly counts = new Map<string, number>();
  private fewest: number | undefined;

  constructor(
    readonly level: Level,
    /** Undefined under the rule of maximum difference. */
    private readonly cap: number | undefined,
  ) {}

  /** The most that a domain may hold, as things stand. */
  get most(): number {
    return this.cap ?? (this.fewest ??= this.findFewest()) + 1;
  }

  countAt(node: NodeRecord): number {
    const domain = this.level.domainOf(node);
    return domain === undefined ? 0 : (this.counts.get(domain) ?? 0);
  }

  post(node: NodeRecord, sign: 1 | -1): void {
    const domain = this.level.domainOf(node);
    if (domain !== undefined) this.counts.set(domain, this.countAt(node) + sign);
    this.fewest = undefined;
  }

  private findFewest(): number {
    let fewest = Infinity;
    for (const domain of this.level.domains) {
      fewest = Math.min(fewest, this.counts.get(domain) ?? 0);
      if (fewest === 0) break;
    }
    return fewest;
  }
}

/** The rule that a replica breaks. Only that for upgrade domains gives way. */
export type Crowding = "node" | Level["kind"];

/** Where one partition's replicas are. */
export class Layout {
  private readonly onNode = new Map<string, number>();
  private readonly tallies: readonly Tally[];

  constructor(
    terrain: Terrain,
    target: number,
    settings: Settings,
    private readonly separatesNodes: boolean,
  ) {
    this.tallies = terrain.levels.map((level) => {
      if (level.kind === "spread") return new Tally(level, level.most);
      const isQuorumSafe = ruleFor(terrain, level.kind, target, settings) === "quorumSafe";
      return new Tally(
        level,
        isQuorumSafe ? quorumSafeMost(target, level.domains.size) : undefined,
      );
    });
  }

  get hasUpgradeDomains(): boolean {
    return this.tallies.at(-1)?.level.kind === "upgrade";
  }

  /** A replica comes onto the node, or leaves it. */
  post(node: NodeRecord, sign: 1 | -1): void {
    this.onNode.set(node.name, (this.onNode.get(node.name) ?? 0) + sign);
    for (const tally of this.tallies) tally.post(node, sign);
  }

  /** The hardest rule that one more replica on the node would break. */
  obstacleOn(node: NodeRecord): Crowding | undefined {
    return this.crowdingAt(node, 1);
  }

  /** The hardest rule that a replica already on the node is part of breaking. */
  breachOn(node: NodeRecord): Crowding | undefined {
    return this.crowdingAt(node, 0);
  }

  private crowdingAt(node: NodeRecord, more: number): Crowding | undefined {
    if (this.separatesNodes && (this.onNode.get(node.name) ?? 0) + more > 1) return "node";
    return this.tallies.find((tally) => tally.countAt(node) + more > tally.most)?.level.kind;
  }
}
