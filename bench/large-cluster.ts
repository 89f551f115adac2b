/** The seeded "large" cluster, as the commands that build it. */
import { Random } from "@/lib/engine/testing/random";
import type { CommandInput } from "@/lib/model/commands";

type InputOf<Type> = Extract<CommandInput, { type: Type }>;

export interface LargeOptions {
  /** 1 is 5,000 nodes, 150,000 tasks in 15,000 workloads, and 1,000 roles. */
  readonly scale?: number;
  /** With quotas, reservations and more demand than room. */
  readonly contended?: boolean;
  readonly seed?: number;
}

/** Amounts are plain numbers, in cores and MiB. */
export interface LargeCluster {
  readonly nodes: InputOf<"putNode">[];
  readonly weights: InputOf<"setWeight">[];
  readonly quotas: InputOf<"setQuota">[];
  readonly reservations: InputOf<"reserve">[];
  readonly workloads: InputOf<"putWorkload">[];
}

const GIB = 1024;

const MACHINES: [machine: { cores: number; gib: number; gpu: number }, odds: number][] = [
  [{ cores: 16, gib: 64, gpu: 0 }, 15],
  [{ cores: 32, gib: 128, gpu: 0 }, 25],
  [{ cores: 48, gib: 384, gpu: 0 }, 15],
  [{ cores: 64, gib: 256, gpu: 0 }, 20],
  [{ cores: 96, gib: 384, gpu: 0 }, 10],
  [{ cores: 128, gib: 1024, gpu: 0 }, 5],
  [{ cores: 64, gib: 512, gpu: 4 }, 6],
  [{ cores: 96, gib: 768, gpu: 8 }, 4],
];

const TASK_CORES = [
  [0.1, 15],
  [0.25, 20],
  [0.5, 25],
  [1, 20],
  [2, 12],
  [4, 6],
  [8, 2],
] as const;

const numbered = (prefix: string, number: number, digits: number): string =>
  `${prefix}-${String(number).padStart(digits, "0")}`;

/** Each holds back its own amount for the system, so that hardly two are of one size. */
function makeNodes(random: Random, count: number): LargeCluster["nodes"] {
  return Array.from({ length: count }, (_, at) => {
    const { cores, gib, gpu } = random.weighted(MACHINES);
    const cpu = cores - random.between(1, 20) / 10;
    const memory = gib * GIB - random.between(8, 64) * 64;
    return {
      type: "putNode",
      name: numbered("node", at, 5),
      capacity: { cpu, memory, ...(gpu > 0 && { gpu }) },
      labels: { machine: `c${cores}-m${gib}` },
      faultDomain: `zone-${at % 3}/rack-${at % 120}`,
      upgradeDomain: `ud-${at % 10}`,
    };
  });
}

/** Three levels. Of every 50 roles, one is a division and seven are its teams. */
function makeRoles(count: number): string[] {
  return Array.from({ length: count }, (_, at) => {
    const division = numbered("division", Math.floor(at / 50), 2);
    if (at % 50 === 0) return division;
    const [team, project] = [Math.floor(((at % 50) - 1) / 7), ((at % 50) - 1) % 7];
    return `${division}/team-${team}${project === 0 ? "" : `/project-${project}`}`;
  });
}

/** A long tail that adds up to exactly `tasks`: most have a few replicas, and some have hundreds. */
function replicaCounts(random: Random, workloads: number, tasks: number): number[] {
  const pulls = Array.from({ length: workloads }, () => 1 / (random.fraction() + 0.002));
  const each = (tasks - workloads) / pulls.reduce((sum, pull) => sum + pull);
  let [due, given] = [0, 0];
  return pulls.map((pull) => {
    const extra = Math.round((due += pull * each)) - given;
    given += extra;
    return 1 + extra;
  });
}

function makeWorkloads(
  random: Random,
  roles: readonly string[],
  replicas: readonly number[],
  inflation: number,
): LargeCluster["workloads"] {
  return replicas.map((count, at) => {
    const millicores = Math.round(
      random.weighted(TASK_CORES) * inflation * random.between(8, 12) * 100,
    );
    const cpu = millicores / 1000;
    const memory = Math.ceil((cpu * random.between(1 * GIB, 7 * GIB)) / 16) * 16;
    const gpu = count <= 20 && random.chance(0.02 * inflation) ? random.pick([1, 1, 2]) : 0;
    return {
      type: "putWorkload",
      name: numbered("workload", at, 6),
      role: roles[at] ?? random.pick(roles),
      replicas: count,
      requests: { cpu, memory, ...(gpu > 0 && { gpu }) },
      ...(random.chance(0.3) && { limits: { cpu: 2 * cpu, memory: 2 * memory } }),
    };
  });
}

/** Of the teams, a third have a guarantee, and a third a limit. */
function makeQuotas(random: Random, roles: readonly string[]): LargeCluster["quotas"] {
  const amounts = (cpu: number): Record<string, number> => ({ cpu, memory: cpu * 4 * GIB });
  return roles
    .filter((role) => role.split("/").length === 2)
    .map((role, at) => ({
      type: "setQuota" as const,
      role,
      ...(at % 3 === 0 && { guarantee: amounts(random.between(500, 2_500)) }),
      ...(at % 3 === 1 && { limit: amounts(random.between(800, 2_500)) }),
    }))
    .filter(({ guarantee, limit }) => guarantee ?? limit);
}

export function largeCluster(options: LargeOptions = {}): LargeCluster {
  const { scale = 1, contended = false, seed = 1 } = options;
  const random = new Random(seed);
  const scaled = (count: number): number => Math.max(1, Math.round(count * scale));
  const nodes = makeNodes(random, scaled(5_000));
  const roles = makeRoles(scaled(1_000));
  const replicas = replicaCounts(random, scaled(15_000), scaled(150_000));
  return {
    nodes,
    weights: roles
      .filter(() => random.chance(0.3))
      .map((role) => ({ type: "setWeight", role, weight: random.pick([0.5, 2, 3, 5]) })),
    quotas: contended ? makeQuotas(random, roles) : [],
    reservations: (contended ? nodes : [])
      .filter(() => random.chance(0.2))
      .map(({ name }) => {
        const cpu = random.between(2, 12);
        const resources = { cpu, memory: cpu * 4 * GIB };
        return { type: "reserve", node: name, role: random.pick(roles), resources };
      }),
    workloads: makeWorkloads(random, roles, replicas, contended ? 2.2 : 1),
  };
}

/** One batch, in an order that is accepted. */
export function commandsOf(cluster: LargeCluster): CommandInput[] {
  const { nodes, weights, quotas, reservations, workloads } = cluster;
  return [...nodes, ...weights, ...quotas, ...reservations, ...workloads];
}

/** Edits that touch few tasks. Each takes a number that differs from one use to the next. */
export function smallEdits(
  { nodes, workloads }: LargeCluster,
  random: Random,
): Record<string, (at: number) => CommandInput> {
  const some = (): LargeCluster["workloads"][number] => random.pick(workloads);
  return {
    "add a workload": (at) => ({ ...some(), name: `new-${at}`, replicas: 3 }),
    "finish a task": (at) => ({
      type: "finishTask",
      workload: workloads[at]?.name ?? "",
      index: 0,
    }),
    "set a quota": () => ({
      type: "setQuota",
      role: some().role ?? "*",
      limit: { cpu: 5_000 },
      force: true,
    }),
    "drain a node": () => ({
      type: "setNodeState",
      node: random.pick(nodes).name,
      state: "drained",
    }),
  };
}
