import { isPrimary } from "@/lib/engine/partitions";
import { resourceNames, workloadsWithin } from "@/lib/engine/read";
import { schedulersOf } from "@/lib/engine/schedulers";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import { ceilingsOf, containerAmountsOf, taskSpecOf } from "@/lib/engine/task-spec";
import { amountOf, publicAmounts } from "@/lib/model/amounts";
import { formatPorts } from "@/lib/model/ports";
import type { TaskSpec } from "@/lib/model/records";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { formatSpreads } from "@/lib/model/spread";
import { formatTaints } from "@/lib/model/taints";
import { amountColumn, type Column, type Listing, nameKey } from "../listing";
import { type Filter, sortOf, textMatcher } from "../query";
import { computed, writtenColumn } from "./csv-columns";
import { workloadFields, writtenAmounts } from "./records";
import type { WorkloadItem } from "./schemas";

/** What a task of the workload asks for, primaries aside. Its last task already has that worked out. */
export function specOf({ record, slots }: WorkloadBook): TaskSpec {
  const last = slots.at(-1);
  return last && !isPrimary(record, last.index) ? last.spec : taskSpecOf(record);
}

export function workloadsPassing(state: ClusterState, filter: Filter): WorkloadBook[] {
  const { role = ROOT_ROLE, status, node, workload, scheduler } = filter;
  const matches = textMatcher(filter);
  const onNode = new Set(
    [...(state.nodes.get(node ?? "")?.tasks ?? [])].map((one) => one.workload),
  );
  const candidates = workload
    ? [state.workloads.get(workload) ?? []].flat()
    : workloadsWithin(state, role);
  return candidates.filter(
    ({ record, running, pending }) =>
      (!workload || isWithin(record.role, role)) &&
      (!status || (status === "pending" ? pending : running) > 0) &&
      (!scheduler || record.scheduler === scheduler) &&
      (!node || onNode.has(record.name)) &&
      matches(() => [record.name, record.role]),
  );
}

function workloadItem(workload: WorkloadBook): WorkloadItem {
  const { record, running, pending } = workload;
  const spec = specOf(workload);
  return {
    ...workloadFields(record),
    running,
    pending,
    requests: publicAmounts(spec.requests),
    limits: publicAmounts(ceilingsOf(spec)),
    containers: containerAmountsOf(record).map((container) => ({
      ...container,
      requests: publicAmounts(container.requests),
      limits: publicAmounts(container.limits),
    })),
    written: writtenAmounts(record),
  };
}

export function listWorkloads(
  state: ClusterState,
  filter: Filter,
): Listing<WorkloadBook, WorkloadItem> {
  const { column, resource, descending } = sortOf(filter);
  const valueOf = (workload: WorkloadBook): string | number => {
    if (column === "running" || column === "pending") return workload[column];
    if (column === "requests") return amountOf(specOf(workload).requests, resource);
    return column === "role" ? workload.record.role : nameKey(workload.record);
  };
  const grouped = filter.group === "scheduler" ? schedulersOf(state) : [];
  const lineages = new Map(grouped.map(({ name, lineage }) => [name, lineage.join("\0")]));
  // Work with no scheduler comes last.
  const groupOf = ({ record }: WorkloadBook): string =>
    grouped.length === 0 ? "" : (lineages.get(record.scheduler ?? "") ?? "\uffff");
  return {
    rows: workloadsPassing(state, filter),
    ordering: {
      keyOf: (workload) => [groupOf(workload), valueOf(workload), nameKey(workload.record)],
      reversed: descending ? 1 : undefined,
    },
    itemOf: workloadItem,
    columns: () => [
      ["name", ({ record }) => record.name],
      ["role", ({ record }) => record.role],
      ["replicas", ({ record }) => record.replicas],
      computed(["running", ({ running }) => running]),
      computed(["pending", ({ pending }) => pending]),
      ...resourceNames(state).flatMap((name): Column<WorkloadBook>[] => [
        writtenColumn(name, "request", ({ record }) => record.requests),
        writtenColumn(name, "limit", ({ record }) => record.limits),
        computed(amountColumn(name, "effective request", (one) => specOf(one).requests[name])),
        computed(amountColumn(name, "effective limit", (one) => ceilingsOf(specOf(one))[name])),
      ]),
      ["ports", ({ record }) => formatPorts(record.ports)],
      ["constraint", ({ record }) => record.constraint ?? null],
      ["tolerations", ({ record }) => formatTaints(record.tolerations)],
      ["apart", ({ record }) => record.apart ?? null],
      ["partitions", ({ record }) => record.partitions ?? null],
      computed(["spread", ({ record }) => formatSpreads(record.spread)]),
      computed(["scheduler", ({ record }) => record.scheduler ?? null]),
    ],
  };
}
