/** What a package's policies come to, written so that the engine's own rules give the same. */
import type { CommandInput } from "@/lib/model/commands";
import type { Governance } from "@/lib/model/fabric-readings";
import type { Host } from "@/lib/model/records";
import { type Bounds, type CodePolicy, type PackagePolicy, UNSET } from "./policies";

export interface CodePackage {
  readonly name: string;
  host?: Host;
  policy?: CodePolicy;
}

export interface Governed {
  readonly policy: PackagePolicy;
  readonly code: readonly CodePackage[];
}

export type WorkloadInput = Extract<CommandInput, { type: "putWorkload" }>;

export const UNGOVERNED: Governed = { policy: { cpu: UNSET, memory: UNSET }, code: [] };

function sumIfAllSet(amounts: readonly number[]): number {
  return amounts.includes(0) ? 0 : amounts.reduce((sum, amount) => sum + amount, 0);
}

/** The package's own figure wins. Otherwise its code packages' add up, but only if each has one. */
export function memoryOf({ policy: { memory }, code }: Governed): Bounds {
  const parts = code.map(({ policy }) => policy?.memory ?? UNSET);
  const limits = parts.map(({ request, limit }) => limit || request);
  return {
    request: memory.request || sumIfAllSet(parts.map(({ request }) => request)),
    limit: memory.limit || (parts.some(({ limit }) => limit) ? sumIfAllSet(limits) : 0),
  };
}

export function governanceOf({ request, limit }: Bounds): Governance {
  if (limit) return { mode: request ? "RequestsAndLimits" : "LimitsOnly", request, limit };
  return request
    ? { mode: "RequestsOnly", request, limit: request }
    : { mode: "Ungoverned", request };
}

function onlySet(amounts: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount > 0));
}

export function amountsOf(
  governed: Governed,
): Required<Pick<WorkloadInput, "requests" | "limits" | "containers">> {
  const { cpu, memory: own } = governed.policy;
  const memory = memoryOf(governed);
  return {
    requests: onlySet({ cpu: cpu.request, memory: own.request }),
    // With no figure of its own the engine adds up the containers, as Service Fabric does.
    limits: onlySet({ cpu: cpu.limit, memory: own.request || own.limit ? memory.limit : 0 }),
    containers: governed.code.map(({ name, host, policy }) => {
      const { request, limit } = policy?.memory ?? UNSET;
      const { cpuShares = 0, settings = {} } = policy ?? {};
      // A request that the package is not charged for still caps its code package.
      const isCharged = memory.request > 0;
      return {
        name,
        requests: onlySet({ memory: isCharged ? request : 0 }),
        limits: onlySet({ memory: isCharged ? limit : limit || request }),
        ...(cpuShares > 0 && { cpuShares }),
        ...(host && { host }),
        ...(Object.keys(settings).length > 0 && { settings }),
      };
    }),
  };
}
