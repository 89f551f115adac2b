/** Records in their public form: cores and MiB, ISO times, and nothing that is derived. */
import { publicAmounts, publicLimits } from "@/lib/model/amounts";
import type {
  NodeRecord,
  Quota,
  ReservationRecord,
  RoleRecord,
  WorkloadRecord,
} from "@/lib/model/records";
import { isoTime } from "../listing";
import type { NodeItem, ReservationItem, RoleItem, WorkloadItem } from "./schemas";

export function publicNode(record: NodeRecord): Omit<NodeItem, "tasks" | "resources"> {
  const { name, agentId, state, ports, labels, faultDomain, upgradeDomain } = record;
  const [capacity, machine] = [publicAmounts(record.capacity), publicAmounts(record.machine)];
  return { name, agentId, state, capacity, machine, ports, labels, faultDomain, upgradeDomain };
}

export type PublicQuota = Pick<RoleItem, "guarantee" | "limit" | "expiresAt">;

export function publicQuota(quota: Quota | undefined): PublicQuota {
  return {
    guarantee: publicAmounts(quota?.guarantee ?? {}),
    limit: publicAmounts(quota?.limit ?? {}),
    expiresAt: isoTime(quota?.expiresAt),
  };
}

export function publicRole(record: RoleRecord): { weight?: number; quotas: PublicQuota[] } {
  return { weight: record.weight, quotas: record.quotas.map(publicQuota) };
}

export function publicReservation(
  record: ReservationRecord,
): Omit<ReservationItem, "id" | "idle" | "idleSince"> {
  const { node, role, kind, ports, labels, principal, note } = record;
  const [resources, expiresAt] = [publicAmounts(record.resources), isoTime(record.expiresAt)];
  return { node, role, kind, resources, ports, labels, principal, note, expiresAt };
}

export function writtenAmounts(record: WorkloadRecord): WorkloadItem["written"] {
  return {
    requests: publicAmounts(record.requests),
    limits: publicLimits(record.limits),
    containers: record.containers.map(({ name, cpuShares, requests, limits }) => ({
      name,
      cpuShares,
      requests: publicAmounts(requests),
      limits: publicLimits(limits),
    })),
  };
}

export function publicWorkload(record: WorkloadRecord): object {
  const { name, role, replicas, ports, process, acceptedRoles } = record;
  return { name, role, replicas, ...writtenAmounts(record), ports, process, acceptedRoles };
}
