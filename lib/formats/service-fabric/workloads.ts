/** Services to workloads, compared with those that the cluster has. */
import type { ServiceReading } from "@/lib/model/fabric-readings";
import { EVERY_NODE, type WorkloadRecord } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { commandFrom, Tallies, type SourcedCommand } from "../commands";
import type { Document } from "./element";
import { amountsOf, UNGOVERNED, type WorkloadInput } from "./governance";
import type { ServicePackage } from "./packages";
import type { FabricOptions } from "./options";
import { ON_EVERY_NODE } from "./replica-sets";
import type { Service } from "./services";

/** What stands for a package in an application that has no default services. */
export function oneReplicaOf(host: ServicePackage): Service {
  const reading: ServiceReading = {
    ...{ name: host.name, type: "", kind: "stateless", activation: "SharedProcess" },
    ...{ partitionScheme: "Singleton", partitions: 1, replicas: 1, loadMetrics: [] },
  };
  return { reading, host, line: host.line };
}

function loadsOf({
  kind,
  replicas,
  loadMetrics,
}: ServiceReading): Pick<WorkloadInput, "requests" | "primaryRequests"> {
  const [requests, primaryRequests]: [Record<string, number>, Record<string, number>] = [{}, {}];
  for (const { resource, load, primaryLoad = load } of loadMetrics) {
    // A partition of one replica has no secondary.
    const usual = replicas === 1 ? primaryLoad : load;
    if (usual > 0) requests[resource] = usual;
    if (primaryLoad !== usual) primaryRequests[resource] = primaryLoad;
  }
  return { requests, primaryRequests: kind === "stateful" ? primaryRequests : undefined };
}

function workloadOf(
  application: string,
  { reading, host }: Service,
  role: string,
  current: WorkloadRecord | undefined,
): WorkloadInput {
  const { replicas, partitions } = reading;
  const [amounts, loads] = [amountsOf(host ?? UNGOVERNED), loadsOf(reading)];
  const isShared = host && reading.activation === "SharedProcess";
  return {
    type: "putWorkload",
    name: `${application}/${reading.name}`,
    role,
    replicas: replicas === ON_EVERY_NODE ? EVERY_NODE : replicas * partitions,
    partitions: partitions === 1 ? undefined : partitions,
    apart: "domains",
    ...amounts,
    requests: { ...amounts.requests, ...loads.requests },
    primaryRequests: loads.primaryRequests,
    process: isShared ? `${application}/${host.name}` : undefined,
    constraint: reading.constraint,
    // The files have no word on these.
    ports: [...(current?.ports ?? [])],
    tolerations: current?.tolerations?.slice(),
    acceptedRoles: current?.role === role ? current.acceptedRoles?.slice() : undefined,
    upgrading: current?.upgrading,
    spread: current?.spread?.slice(),
    scheduler: current?.scheduler,
    hostsScheduler: current?.hostsScheduler,
  };
}

/** Not one that was made by hand under its name, nor one of an application below it. */
function isServiceOf(application: string, { name, apart, process }: WorkloadRecord): boolean {
  if (!name.startsWith(`${application}/`) || apart !== "domains") return false;
  const path = process ?? name;
  return path.slice(0, path.lastIndexOf("/")) === application;
}

export function* planWorkloads(
  manifest: Document,
  application: string,
  services: readonly Service[],
  existing: ReadonlyMap<string, WorkloadRecord>,
  options: FabricOptions,
): Steps<{ commands: SourcedCommand[]; tallies: Tallies }> {
  const tallies = new Tallies();
  const missing = new Set<string>();
  let usualRole = DEFAULT_ROLE;
  yield* pace(existing.values(), (record) => {
    if (!isServiceOf(application, record)) return;
    missing.add(record.name);
    usualRole = record.role;
  });

  const puts: SourcedCommand[] = [];
  for (const service of services) {
    const name = `${application}/${service.reading.name}`;
    const current = existing.get(name);
    const input = workloadOf(
      application,
      service,
      options.role ?? current?.role ?? usualRole,
      current,
    );
    const put = commandFrom(input, manifest, service.line);
    missing.delete(name);
    yield;
    if (put && tallies.compare(name, put, current)) puts.push(put);
  }
  const removals = [...missing].sort().flatMap((workload) => {
    tallies.add("missing", workload);
    if (!options.removeMissing) return [];
    return commandFrom({ type: "removeWorkload", workload }, manifest) ?? [];
  });
  return { commands: [...removals, ...puts], tallies };
}
