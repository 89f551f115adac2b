/** The machine that the command runs on. */
import { availableParallelism, hostname, totalmem } from "node:os";
import type { OperatingSystem } from "@/lib/model/records";

export interface Machine {
  readonly name: string;
  readonly os: OperatingSystem | undefined;
  /** In cores and MiB. */
  readonly size: { readonly cpu: number; readonly memory: number };
}

const SYSTEMS: Partial<Record<NodeJS.Platform, OperatingSystem>> = {
  linux: "linux",
  win32: "windows",
};

export function detectMachine(): Machine {
  // With no limit, Node gives 0, nothing or the largest number, by its version.
  const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return {
    name: hostname(),
    os: SYSTEMS[process.platform],
    size: { cpu: availableParallelism(), memory: Math.floor(bytes / 2 ** 20) },
  };
}
