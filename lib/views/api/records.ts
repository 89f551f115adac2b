/** Records in their public form: cores and MiB, ISO times, and nothing that is derived. */
import { publicAmounts, publicLimits } from "@/lib/model/amounts";
import type {
  NodeRecord,
  NodeTypeRecord,
  Quota,
  ReservationRecord,
  RoleRecord,
  WorkloadRecord,
} from "@/lib/model/records";
import { isoTime } from "../listing";
import type { NodeItem, NodeTypeItem, ReservationItem, RoleItem, WorkloadItem } from "./schemas";

export function publicNode(record: NodeRecord): Omit<NodeItem, "tasks" | "resources"> {
  const { name, agentId, state, ports, labels, faultDomain, upgradeDomain, nodeType, os } = record;
  const [capacity, machine] = [publicAmounts(record.capacity), publicAmounts(record.machine)];
  const taints = record.taints ?? [];
  return {
    name,
    agentId,
    state,
    capacity,
    machine,
    ports,
    labels,
    taints,
    faultDomain,
    upgradeDomain,
    nodeType,
    os,
  };
}

export function publicNodeType(record: NodeTypeRecord): NodeTypeItem {
  const { name, capacity, machine, labels } = record;
  return { name, capacity: publicAmounts(capacity), machine: publicAmounts(machine), labels };
}

export type PublicQuota = Pick<RoleItem, "guarantee" | "limit" | "expiresAt">;

export function publicQuota(quota: Quota | undefined): PublicQuota {
  return {
    guarantee: publicAmounts(quota?.guarantee ?? {}),
    limit: publicAmounts(quota?.limit ?? {}),
    expiresAt: isoTime(quota?.expiresAt),
  };
}

export function publicRole(
  record: RoleRecord,
): Pick<RoleRecord, "weight" | "rules"> & { quotas: PublicQuota[] } {
  return { weight: record.weight, quotas: record.quotas.map(publicQuota), rules: record.rules };
}

export function publicReservation(
  record: ReservationRecord,
): Omit<ReservationItem, "id" | "idle" | "idleSince"> {
  const { node, role, kind, ports, labels, principal, refines, note } = record;
  const [resources, expiresAt] = [publicAmounts(record.resources), isoTime(record.expiresAt)];
  return { node, role, kind, resources, ports, labels, principal, refines, note, expiresAt };
}

export function writtenAmounts(record: WorkloadRecord): WorkloadItem["written"] {
  return {
    requests: publicAmounts(record.requests),
    limits: publicLimits(record.limits),
    containers: record.containers.map(({ name, cpuShares, requests, limits, host, settings }) => ({
      name,
      cpuShares,
      host,
      settings,
      requests: publicAmounts(requests),
      limits: publicLimits(limits),
    })),
  };
}

/** All of it but its amounts. */
export function workloadFields(
  record: WorkloadRecord,
): Omit<WorkloadItem, "running" | "pending" | "requests" | "limits" | "containers" | "written"> {
  const { name, role, replicas, ports, process, acceptedRoles, constraint, tolerations, apart } =
    record;
  return {
    name,
    role,
    replicas,
    ports,
    process,
    acceptedRoles,
    constraint,
    tolerations,
    apart,
    spread: record.spread,
    partitions: record.partitions ?? 1,
    primaryRequests: record.primaryRequests && publicAmounts(record.primaryRequests),
    upgrading: record.upgrading ?? false,
    scheduler: record.scheduler,
    hostsScheduler: record.hostsScheduler,
  };
}

export function publicWorkload(record: WorkloadRecord): object {
  return { ...workloadFields(record), ...writtenAmounts(record) };
}
