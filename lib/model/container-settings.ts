/** A container's limits beyond CPU and memory. They are stored and shown, and take no part in placement. */
import { z } from "zod";
import type { OperatingSystem } from "./records";

export interface ContainerSetting {
  readonly label: string;
  /** Its name on Service Fabric's `ResourceGovernancePolicy`. */
  readonly attribute: string;
  readonly dockerField: string;
  /** Docker takes bytes where this is MiB. */
  readonly unit?: "MiB" | "%" | "bytes/s";
  readonly only?: OperatingSystem;
}

// prettier-ignore
const SETTINGS = {
  memorySwap: { label: "Memory and swap", attribute: "MemorySwapInMB", dockerField: "MemorySwap", unit: "MiB" },
  memoryReservation: { label: "Soft memory limit", attribute: "MemoryReservationInMB", dockerField: "MemoryReservation", unit: "MiB" },
  cpuPercent: { label: "CPU percent", attribute: "CpuPercent", dockerField: "CpuPercent", unit: "%", only: "windows" },
  maximumIops: { label: "I/O operations a second", attribute: "MaximumIOps", dockerField: "IOMaximumIOps" },
  maximumIoBandwidth: { label: "I/O bandwidth", attribute: "MaximumIOBandwidth", dockerField: "IOMaximumBandwidth", unit: "bytes/s" },
  blockIoWeight: { label: "Block I/O weight", attribute: "BlockIOWeight", dockerField: "BlkioWeight" },
  diskQuota: { label: "Disk quota", attribute: "DiskQuotaInMB", dockerField: "DiskQuota", unit: "MiB" },
  kernelMemory: { label: "Kernel memory", attribute: "KernelMemoryInMB", dockerField: "KernelMemory", unit: "MiB", only: "linux" },
  shmSize: { label: "Shared memory", attribute: "ShmSizeInMB", dockerField: "ShmSize", unit: "MiB", only: "linux" },
} as const;

export type ContainerSettingName = keyof typeof SETTINGS;
export type ContainerSettings = Readonly<Partial<Record<ContainerSettingName, number>>>;

/** With a container's own `cpuShares`, these are Service Fabric's ten. */
export const CONTAINER_SETTINGS: Readonly<Record<ContainerSettingName, ContainerSetting>> =
  SETTINGS;
export const CONTAINER_SETTING_NAMES = Object.keys(SETTINGS) as ContainerSettingName[];

const NOT_WHOLE = "This is a whole number from 0, where 0 means not set";
const NOT_SWAP = "This is a whole number from 0, or -1 for no limit";
const NOT_A_WEIGHT = "This is from 10 to 1000, or 0 for not set";
/** So that its bytes are still an exact number. */
const MOST_MIB = 2 ** 31 - 1;

const whole = z.int(NOT_WHOLE).min(0, NOT_WHOLE);
const mib = whole.max(MOST_MIB);

export const containerSettingsField = z
  .strictObject({
    memorySwap: z.int(NOT_SWAP).min(-1, NOT_SWAP).max(MOST_MIB),
    memoryReservation: mib,
    cpuPercent: whole,
    maximumIops: whole,
    maximumIoBandwidth: whole,
    blockIoWeight: whole.max(1000, NOT_A_WEIGHT).refine((n) => n === 0 || n >= 10, NOT_A_WEIGHT),
    diskQuota: mib,
    kernelMemory: mib,
    shmSize: mib,
  } satisfies Record<ContainerSettingName, z.ZodType>)
  .partial()
  .describe("Limits that placement ignores. Sizes are in MiB, and 0 means not set.");

/** Those that are set, in a fixed order. */
export function settingsInUse(settings: ContainerSettings = {}): [ContainerSettingName, number][] {
  return CONTAINER_SETTING_NAMES.flatMap((name) =>
    settings[name] ? [[name, settings[name]]] : [],
  );
}
