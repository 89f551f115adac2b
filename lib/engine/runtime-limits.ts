/** What a task's limits become in the runtime that imposes them. Each figure is truncated, as the runtime does it. */
import {
  CONTAINER_SETTINGS,
  type ContainerSettingName,
  settingsInUse,
} from "@/lib/model/container-settings";
import {
  type Container,
  type NodeRecord,
  OPERATING_SYSTEMS,
  type OperatingSystem,
  type WorkloadRecord,
} from "@/lib/model/records";
import { scaleOf } from "@/lib/model/resources";
import { nodeAccount } from "./read";
import type { NodeBook } from "./state";
import { ceilingsOf, containerAmountsOf, cpuDivisionOf, taskSpecOf } from "./task-spec";

export type Fields = Readonly<Record<string, number>>;

export interface ContainerLimits {
  readonly name: string;
  /** As a container: the fields of Docker's host configuration. */
  readonly docker: Fields;
  /** As a Linux process: its cgroup (v1), inside that of its task. */
  readonly cgroup: Fields;
  /** As a Windows process: its job object. The rate needs a node whose size is known. */
  readonly windowsJob: Fields;
  /** Settings that have no effect, since they are for the other kind of node. */
  readonly ignored: readonly ContainerSettingName[];
}

export interface RuntimeLimits {
  /** The cgroup that holds all of the task's processes. */
  readonly cgroup: Fields;
  /** A workload with no containers is its own one. */
  readonly containers: readonly ContainerLimits[];
}

const MIB = 2 ** 20;
const CFS_PERIOD = 100_000;
const WHOLE_MACHINE_RATE = 10_000;
const OS_LABELS = ["kubernetes.io/os", "os"];

/** The node's own, or failing that what its labels say. */
export function operatingSystemOf({ os, labels }: NodeRecord): OperatingSystem | undefined {
  const said = OS_LABELS.map((key) => labels[key]?.toLowerCase());
  return os ?? OPERATING_SYSTEMS.find((one) => said.some((text) => text?.startsWith(one)));
}

export function ignoredOn(container: Container, node?: NodeRecord): ContainerSettingName[] {
  const os = node && operatingSystemOf(node);
  return settingsInUse(container.settings).flatMap(([name]) =>
    os && (CONTAINER_SETTINGS[name].only ?? os) !== os ? [name] : [],
  );
}

/** An amount of CPU, as a fraction of stored units, since a third of a core has no exact decimal. */
type Cpu = readonly [numerator: bigint, denominator: bigint];

/** `cpu` as a part of `whole`, counted in `parts`. */
function scaled(cpu: Cpu | undefined, parts: number, whole: number = scaleOf("cpu")): number {
  return cpu ? Number((cpu[0] * BigInt(parts)) / (cpu[1] * BigInt(whole))) : 0;
}

function bytesOf(memory: number = 0): number {
  return Number((BigInt(memory) * BigInt(MIB)) / BigInt(scaleOf("memory")));
}

function withoutZeros(fields: Record<string, number | undefined>): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value)) as Fields;
}

function cgroupOf(cpu: Cpu | undefined, memory: number | undefined): Fields {
  return withoutZeros({
    "cpu.cfs_period_us": cpu && CFS_PERIOD,
    "cpu.cfs_quota_us": scaled(cpu, CFS_PERIOD),
    "memory.limit_in_bytes": bytesOf(memory),
  });
}

function exactly(amount: number | undefined): Cpu | undefined {
  return amount ? [BigInt(amount), 1n] : undefined;
}

function settingFields(container: Container, skipped: readonly ContainerSettingName[]): Fields {
  return Object.fromEntries(
    settingsInUse(container.settings)
      .filter(([name]) => !skipped.includes(name))
      .map(([name, value]) => {
        const { dockerField, unit } = CONTAINER_SETTINGS[name];
        return [dockerField, unit === "MiB" && value > 0 ? value * MIB : value];
      }),
  );
}

function coresOf(node: NodeBook | undefined): number {
  const capacity = node ? nodeAccount(node, "cpu").capacity : 0;
  return Math.max(capacity < Infinity ? capacity : 0, node?.record.machine.cpu ?? 0);
}

export function runtimeLimitsOf(written: WorkloadRecord, node?: NodeBook): RuntimeLimits {
  const ceilings = ceilingsOf(taskSpecOf(written));
  const itself: Container = { name: written.name, requests: {}, limits: ceilings };
  const workload = written.containers.length > 0 ? written : { ...written, containers: [itself] };
  const { limit, shares, isEqual } = cpuDivisionOf(workload);
  const allShares = BigInt(shares.reduce((sum, share) => sum + share));
  const cores = coresOf(node);

  const containers = containerAmountsOf(workload).map((container, at): ContainerLimits => {
    const { name, cpuShares, limits } = container;
    const stated = workload.containers[at]?.limits.cpu;
    const isOwn = limit === undefined || stated === limits.cpu;
    const cpu: Cpu | undefined = isOwn
      ? exactly(limits.cpu)
      : [BigInt(limit) * BigInt(shares[at] ?? 0), allShares];
    const ignored = ignoredOn(container, node?.record);
    return {
      name,
      docker: {
        ...withoutZeros({
          NanoCpus: scaled(cpu, 1e9),
          CpuShares: cpu ? 0 : cpuShares,
          Memory: bytesOf(limits.memory),
        }),
        ...settingFields(container, cpu ? [...ignored, "cpuPercent"] : ignored),
      },
      cgroup: cgroupOf(isOwn || !isEqual ? cpu : undefined, limits.memory),
      windowsJob: withoutZeros({
        CpuRate: cpu ? cores && scaled(cpu, WHOLE_MACHINE_RATE, cores) : cpuShares,
        JobMemoryLimit: bytesOf(limits.memory),
      }),
      ignored,
    };
  });
  return { cgroup: cgroupOf(exactly(ceilings.cpu), ceilings.memory), containers };
}
