/** From a command to the record, in which what says nothing is left unset. */
import { NO_AMOUNTS } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { settingsInUse } from "@/lib/model/container-settings";
import { withoutUnset } from "@/lib/model/equal";
import { NO_PORTS } from "@/lib/model/ports";
import type { Container, WorkloadRecord } from "@/lib/model/records";
import { ONE_POD } from "@/lib/model/reported";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { ClusterState } from "../state";

type Put = CommandOf<"putWorkload">;

function containerOf(container: NonNullable<Put["containers"]>[number]): Container {
  const { name, cpuShares, requests = {}, limits = {}, host } = container;
  const inUse = settingsInUse(container.settings);
  const settings = inUse.length > 0 ? Object.fromEntries(inUse) : undefined;
  return withoutUnset({ name, cpuShares, requests, limits, host, settings });
}

export function workloadRecordOf(command: Put): WorkloadRecord {
  const { acceptedRoles, tolerations, spread, partitions } = command;
  return withoutUnset({
    name: command.name,
    role: command.role ?? DEFAULT_ROLE,
    replicas: command.replicas ?? 1,
    requests: command.requests ?? NO_AMOUNTS,
    limits: command.limits ?? NO_AMOUNTS,
    containers: (command.containers ?? []).map(containerOf),
    ports: command.ports ?? NO_PORTS,
    process: command.process,
    acceptedRoles: acceptedRoles && [...new Set(acceptedRoles)].sort(),
    constraint: command.constraint?.trim() || undefined,
    tolerations: tolerations?.length ? tolerations.map(withoutUnset) : undefined,
    apart: command.apart,
    spread: spread?.length ? spread.map(withoutUnset) : undefined,
    partitions: partitions === 1 ? undefined : partitions,
    primaryRequests: command.primaryRequests,
    upgrading: command.upgrading || undefined,
    scheduler: command.scheduler,
    hostsScheduler: command.hostsScheduler,
  });
}

export function asPods(state: ClusterState, record: WorkloadRecord): WorkloadRecord {
  if (!state.cluster.settings.countsPods) return record;
  // Work from before the setting would be sent back, to nodes that may list no pods.
  const old = state.workloads.get(record.name)?.record;
  if (old && old.requests?.pods === undefined) return record;
  return { ...record, requests: { ...ONE_POD, ...record.requests } };
}
