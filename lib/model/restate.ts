/** The command that would make a record as it is, for an edit that changes one part of it. */
import { publicAmounts, publicLimits } from "./amounts";
import type { CommandInput, InputOf } from "./commands";
import type { NodeRecord, NodeTypeRecord, Quota, WorkloadRecord } from "./records";

export function putWorkloadOf(record: WorkloadRecord): InputOf<"putWorkload"> {
  const { containers, primaryRequests, traits: _traits, measured: _measured, ...fields } = record;
  return {
    type: "putWorkload",
    ...fields,
    requests: publicAmounts(record.requests),
    limits: publicLimits(record.limits),
    containers: containers.map((container) => ({
      ...container,
      requests: publicAmounts(container.requests),
      limits: publicLimits(container.limits),
    })),
    ports: [...record.ports],
    acceptedRoles: record.acceptedRoles?.slice(),
    tolerations: record.tolerations?.slice(),
    spread: record.spread?.slice(),
    primaryRequests: primaryRequests && publicAmounts(primaryRequests),
  };
}

export function putNodeOf(record: NodeRecord): InputOf<"putNode"> {
  const { state: _state, gracePeriod: _gracePeriod, used: _used, ...fields } = record;
  return {
    type: "putNode",
    ...fields,
    capacity: publicAmounts(record.capacity),
    machine: publicAmounts(record.machine),
    ports: [...record.ports],
    taints: record.taints?.slice(),
  };
}

export type TypeLabels = Pick<NodeTypeRecord, "name" | "labels">;

/** The labels of its type that a node lacks, and that a `putNode` would give it. */
export function labelsShed(labels: object, type: TypeLabels | undefined): string[] {
  return Object.keys(type?.labels ?? {}).filter((label) => !Object.hasOwn(labels, label));
}

/** For a node that is to have only the labels that `put` gives, whatever its type has. */
export function withOwnLabels(
  put: InputOf<"putNode">,
  types: readonly TypeLabels[],
): CommandInput[] {
  const type = types.find(({ name }) => name === put.nodeType);
  const remove = labelsShed(put.labels ?? {}, type);
  return remove.length > 0 ? [put, { type: "labelNode", node: put.name, remove }] : [put];
}

/** It takes the place of the quota in force, and so keeps its expiry. */
export function setQuotaOf(
  role: string,
  { guarantee, limit, expiresAt }: Quota,
): InputOf<"setQuota"> {
  return {
    type: "setQuota",
    role,
    guarantee: publicAmounts(guarantee),
    limit: publicAmounts(limit),
    ...(expiresAt !== undefined && { expiresAt: new Date(expiresAt).toISOString(), amend: true }),
  };
}
