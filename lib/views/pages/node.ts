import { type CapacityDerivation, deriveCapacity } from "@/lib/engine/capacity";
import { isSameSpec } from "@/lib/engine/charges";
import { nodeFindings } from "@/lib/engine/findings/nodes";
import { asTask } from "@/lib/engine/partitions";
import { operatingSystemOf } from "@/lib/engine/runtime-limits";
import { reservationsOn, resourceNames, unreservedPorts } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import {
  ceilingsOf,
  type ContainerAmounts,
  containerAmountsOf,
  taskSpecOf,
} from "@/lib/engine/task-spec";
import type { Amounts } from "@/lib/model/amounts";
import { stackOf } from "@/lib/model/claims";
import { firstRows } from "@/lib/model/first-rows";
import type { Ports } from "@/lib/model/ports";
import type { NodeRecord, OperatingSystem, TaskKey } from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { PUBLIC_ROLE } from "@/lib/model/role-path";
import { findingItem, WORST_FIRST } from "../api/findings";
import type { FindingItem } from "../api/schemas";
import { listTasks, type Replica, replicaOf } from "../api/tasks";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { type BurstView, burstViews } from "./burst";
import { type LimitsView, limitsView } from "./runtime-limits";
import { type Load, nodeLoadOf } from "./load";
import { paletteOf, type RoleRef } from "./palette";
import { type ReservationRow, reservationRowOf } from "./reservations";
import { sourceOf, type TaskSource } from "./workloads";

export interface NodeTaskRow extends TaskKey, TaskSource, Replica {
  readonly role: RoleRef;
  readonly requests: Amounts;
  readonly limits: Amounts;
  readonly containers: readonly ContainerAmounts[];
}

export interface NodeView {
  readonly record: NodeRecord;
  /** Those out of sight too, which the table leaves out. */
  readonly tasks: number;
  readonly loads: readonly Load[];
  readonly findings: readonly FindingItem[];
  readonly derivations: readonly CapacityDerivation[];
  readonly reservations: readonly ReservationRow[];
  readonly ports: { readonly used: Ports; readonly free: Ports };
  readonly os: OperatingSystem | undefined;
  /** As DC/OS marks its public agents. */
  readonly isPublic: boolean;
  readonly isEnforced: boolean;
  readonly bursts: readonly BurstView[];
  /** Of the workloads on this page of the table. */
  readonly limits: readonly LimitsView[];
  readonly table: TablePage<NodeTaskRow>;
}

export function nodeView(
  state: ClusterState,
  name: string,
  query: PageQuery,
): NodeView | undefined {
  const node = state.nodes.get(name);
  if (!node) return undefined;
  const palette = paletteOf(state);
  const findings = nodeFindings(state, node);
  const { rows, ordering } = listTasks(state, { node: name, sort: query.sort });
  const table = tablePageOf(rows, ordering, query.page, (task): NodeTaskRow => {
    const { workload, index, spec } = task;
    const record = state.workloads.get(workload)?.record;
    return {
      workload,
      index,
      ...sourceOf(task),
      ...replicaOf(state, task),
      role: palette(spec.role),
      requests: spec.requests,
      limits: ceilingsOf(spec),
      // In a rollout, the record has only the newer tasks' containers.
      containers:
        record && (!spec.traits || isSameSpec(spec, taskSpecOf(record)))
          ? containerAmountsOf(asTask(record, index))
          : [],
    };
  });
  return {
    record: node.record,
    tasks: node.tasks.size,
    loads: resourceNames(state)
      .map((resource) => nodeLoadOf(state, node, resource, palette, false))
      .filter(
        ({ resource, capacity, requested, limits, idleReserved }) =>
          GOVERNED_RESOURCES.includes(resource) || capacity + requested + limits + idleReserved > 0,
      ),
    findings: firstRows(findings, WORST_FIRST, findings.length).map((one) =>
      findingItem(state, one),
    ),
    derivations: deriveCapacity(node.record, state.cluster.settings),
    reservations: reservationsOn(state, node).map((one) => reservationRowOf(state, one, palette)),
    ports: { used: node.usedPorts, free: unreservedPorts(state, node) },
    os: operatingSystemOf(node.record),
    isPublic:
      node.record.labels.public_ip === "true" ||
      reservationsOn(state, node).some(({ record }) => stackOf(record)[0]?.role === PUBLIC_ROLE),
    isEnforced: state.cluster.settings.enforceCapacities,
    // Kubernetes weighs CPU by requests and evicts for memory, neither of which the model of a burst does.
    bursts: state.cluster.mirror?.platform === "kubernetes" ? [] : burstViews(state, node),
    limits: [...new Set(table.items.map(({ workload }) => workload))].flatMap((workload) => {
      const record = state.workloads.get(workload)?.record;
      return (record && limitsView(record, node)) ?? [];
    }),
    table,
  };
}
