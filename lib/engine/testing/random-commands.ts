/** Seeded commands over a few names and small amounts, so that they keep meeting each other. */
import type { CommandInput } from "@/lib/model/commands";
import { DOMAIN_RULES } from "@/lib/model/settings";
import { TAINT_EFFECTS } from "@/lib/model/taints";
import type { World } from "./naive/world";
import { Random } from "./random";

type Kind = CommandInput["type"];

const USUAL_WEIGHTS: Record<Kind, number> = {
  putNode: 4,
  putNodeType: 0.5,
  removeNodeType: 0.1,
  labelNode: 1,
  setNodeState: 3,
  removeNode: 0.5,
  setQuota: 5,
  setWeight: 2,
  reserve: 5,
  updateReservation: 1.5,
  unreserve: 1,
  putWorkload: 10,
  scaleWorkload: 3,
  setUpgrading: 0.3,
  removeWorkload: 1.5,
  finishTask: 2,
  updateSettings: 2,
};

const FEATURES = [
  "ports",
  "acceptedRoles",
  "process",
  "everyNode",
  "recordedNode",
  "containers",
  "scarceResources",
  "machines",
  "expiry",
  "countsPending",
  "constraints",
  "taints",
  "domains",
  "spread",
  "replicaSets",
  "bands",
  "mistakes",
] as const;

const ROLE_SETS = [
  ["a", "a/x", "a/y"],
  ["a", "a/x", "b"],
  ["*", "a", "b", "c"],
  ["*", "a", "a/x", "a/x/deep", "a/y", "a/#", "ab", "b", "b/x"],
];

const CONSTRAINTS = [
  "zone == east",
  "zone != east",
  "tier >= 2 || NodeType == big",
  "!(NodeName == n1) && (zone == west || zone == east)",
  "zone notin (east) || tier in (1, high)",
  "!exists(tier)",
];
const FAULT_DOMAINS = ["a/1", "a/2", "b/1", "b/2", "c", undefined];
const BANDS = [{}, { buffer: 0.25 }, { buffer: 0.5 }, { overbooking: 0.5 }, { overbooking: -1 }];

/**
 * The habits of one run. Each run does without some commands and features and leans on others,
 * since with everything on at once a rare state is undone before anything can meet it.
 */
export interface Habits {
  readonly kinds: readonly (readonly [Kind, number])[];
  readonly odds: Readonly<Record<(typeof FEATURES)[number], number>>;
  readonly roles: readonly string[];
  readonly nodes: number;
}

export function randomHabits(seed: number): Habits {
  const random = new Random(seed);
  const kinds = Object.entries(USUAL_WEIGHTS).map(([kind, weight]) => {
    const isNeeded = kind === "putNode" || kind === "putWorkload";
    return [kind as Kind, weight * random.pick(isNeeded ? [1, 2] : [0, 1, 1, 3])] as const;
  });
  const odds = Object.fromEntries(
    FEATURES.map((name) => [
      name,
      random.pick(name === "mistakes" ? [0, 0.05] : [0, 0, 0.15, 0.5]),
    ]),
  ) as Habits["odds"];
  return { kinds, odds, roles: random.pick(ROLE_SETS), nodes: random.pick([2, 4, 9]) };
}

/** One command that is likely, though not sure, to be accepted in `world` at the time `now`. */
export function randomCommand(
  habits: Habits,
  seed: number,
  world: World,
  now: number,
): CommandInput {
  const random = new Random(seed);
  const uses = (feature: keyof Habits["odds"]) => random.chance(habits.odds[feature]);
  const sometimes = <Value>(odds: number, value: Value) =>
    random.chance(odds) ? value : undefined;
  const using = <Value>(feature: keyof Habits["odds"], value: Value) =>
    uses(feature) ? value : undefined;
  const existing = (names: string[]) =>
    names.length === 0 || uses("mistakes") ? "missing" : random.pick(names);

  const amounts = (least: number, most: number, odds = 0.8) => ({
    ...sometimes(odds, { cpu: random.between(least, most) }),
    ...sometimes(odds, { memory: random.between(least, most) }),
    ...using("scarceResources", { [random.pick(["gpu", "load"])]: random.between(least, most) }),
  });
  const ports = () => {
    const begin = random.between(2000, 2003);
    return using("ports", [{ begin, end: begin + random.between(0, 1) }]);
  };
  const expiresAt = () => {
    const seconds = uses("mistakes") ? 0 : random.between(1, 12);
    return using("expiry", new Date(now + seconds * 1000).toISOString());
  };
  const node = existing(world.nodes.map(({ name }) => name));
  const workload = existing(world.workloads.map(({ name }) => name));
  const id = existing(world.reservations.map((one) => one.id));
  const role = random.pick(habits.roles);
  const owner = random.pick(habits.roles.filter((one) => one !== "*"));
  const replicas = uses("everyNode") ? "everyNode" : random.between(0, 5);
  const nodeType = random.pick(["big", "small"]);
  const labels = {
    ...sometimes(0.8, { zone: random.pick(["east", "west"]) }),
    ...sometimes(0.5, { tier: random.pick(["1", "2", "high"]) }),
  };
  const taint = () => ({
    key: "team",
    value: random.pick(["a", "b"]),
    effect: random.pick(TAINT_EFFECTS),
  });

  const type = world.nodes.length === 0 ? "putNode" : random.weighted(habits.kinds);
  switch (type) {
    case "putNode":
      return {
        type,
        name: `n${random.between(1, habits.nodes)}`,
        capacity: uses("machines") ? amounts(2, 12, 0.3) : amounts(2, 12, 0.97),
        machine: using("machines", amounts(2, 12)),
        ports: random.chance(0.3) ? ports() : undefined,
        labels,
        nodeType: sometimes(0.4, nodeType),
        taints: using("taints", [taint()]),
        faultDomain: random.pick(FAULT_DOMAINS),
        upgradeDomain: sometimes(0.9, random.pick(["u1", "u2", "u3"])),
      };
    case "putNodeType":
      return { type, name: nodeType, capacity: amounts(2, 12), labels };
    case "removeNodeType":
      return { type, nodeType };
    case "labelNode":
      return { type, node, set: labels, remove: sometimes(0.3, ["zone"]) };
    case "setNodeState":
      return {
        type,
        node,
        state: random.pick(["active", "active", "active", "cordoned", "drained", "down"]),
      };
    case "removeNode":
      return { type, node };
    case "setQuota":
      return {
        type,
        role,
        guarantee: sometimes(0.7, amounts(0, 7, 0.6)),
        limit: sometimes(0.5, amounts(random.pick([0, 5]), 14, 0.6)),
        force: sometimes(0.4, true),
        expiresAt: expiresAt(),
      };
    case "setWeight":
      return { type, role, weight: random.pick([null, 0.1, 0.3, 2, 3]) };
    case "reserve": {
      const kind = sometimes(0.1, "static" as const);
      const resources = amounts(0, 4);
      return { type, node, role: owner, resources, ports: ports(), kind, expiresAt: expiresAt() };
    }
    case "updateReservation":
      return {
        type,
        id,
        role: sometimes(0.3, owner),
        resources: sometimes(0.6, amounts(0, 4)),
        ports: ports(),
        expiresAt: random.chance(0.2) ? null : expiresAt(),
      };
    case "unreserve":
      return { type, id, resources: sometimes(0.5, amounts(0, 1)), ports: ports() };
    case "putWorkload": {
      const process = using("process", random.pick(["p", "p", "q"]));
      const requests = { ...amounts(0, 3), ...(process && { cpu: 2, memory: 1 }) };
      const containers = using("containers", [
        { name: "main", requests: amounts(0, 1) },
        { name: uses("mistakes") ? "main" : "side", limits: amounts(1, 2) },
      ]);
      const pools = [
        [role],
        ["*"],
        ["*", role.split("/")[0]!],
        uses("mistakes") ? [owner] : [role],
      ];
      const partitions = using("replicaSets", random.between(1, 2));
      const isWhole = replicas === "everyNode" || uses("mistakes");
      const tolerations = [taint(), { operator: "Exists" as const }, { key: "team", value: "a" }];
      return {
        type,
        name: `w${random.between(1, 8)}`,
        role,
        replicas: isWhole ? replicas : replicas * (partitions ?? 1),
        partitions,
        primaryRequests: using("replicaSets", amounts(0, 3, 0.4)),
        apart:
          habits.odds.domains > 0
            ? random.pick([undefined, "nodes", "domains", "domains"])
            : undefined,
        spread: using("spread", [
          { by: random.pick(["zone", "tier"]), most: random.pick([undefined, 1, 2]) },
        ]),
        constraint: using("constraints", random.pick(CONSTRAINTS)),
        tolerations: using("taints", [random.pick(tolerations)]),
        requests: containers && !process ? undefined : requests,
        limits: sometimes(0.3, { cpu: random.pick([uses("mistakes") ? 1 : 3, 4, "unlimited"]) }),
        containers,
        ports: ports(),
        process,
        acceptedRoles: using("acceptedRoles", random.pick(pools)),
        node: random.chance(0.4) ? using("recordedNode", node) : undefined,
      };
    }
    case "scaleWorkload":
      return { type, workload, replicas };
    case "setUpgrading":
      return { type, workload, upgrading: random.chance(0.7) };
    case "removeWorkload":
      return { type, workload };
    case "finishTask": {
      const tasks = world.tasks.filter((task) => task.workload.name === workload);
      return { type, workload, index: tasks.length > 0 ? random.pick(tasks).index : 0 };
    }
    case "updateSettings":
      return {
        type,
        settings: {
          strategy: random.pick(["spread", "pack"]),
          quotaCountsPending: habits.odds.countsPending > 0 && random.chance(0.7),
          loadMetrics: uses("scarceResources") ? ["load"] : [],
          ...using("domains", {
            faultDomainRule: random.pick(DOMAIN_RULES),
            upgradeDomainRule: random.pick(DOMAIN_RULES),
          }),
          ...(habits.odds.bands > 0 && {
            metrics: { cpu: random.pick(BANDS), memory: random.pick(BANDS) },
          }),
          ...using("machines", {
            cpuPercentage: random.pick([0.5, 0.8, 1]),
            detectCapacity: random.chance(0.7),
            percentageAppliesToManual: random.chance(0.3),
          }),
        },
      };
  }
}
