import { chargesOf } from "@/lib/engine/charges";
import { workloadFindings } from "@/lib/engine/findings/all";
import { Layouts } from "@/lib/engine/layouts";
import { isPrimary, replicaSetsOf } from "@/lib/engine/partitions";
import { drawnIn } from "@/lib/engine/placement/fit";
import { resourceNames, tasksOf } from "@/lib/engine/read";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import {
  ceilingsOf,
  type ContainerAmounts,
  containerAmountsOf,
  primarySpecOf,
} from "@/lib/engine/task-spec";
import type { Amounts } from "@/lib/model/amounts";
import { isSameData } from "@/lib/model/equal";
import { firstRows } from "@/lib/model/first-rows";
import type { TaskRecord, WorkloadRecord } from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { findingItem } from "../api/findings";
import { type Matches, matchesOf } from "../api/matches";
import type { FindingItem } from "../api/schemas";
import { listTasks, type Replica, replicaOf } from "../api/tasks";
import { listWorkloads, specOf } from "../api/workloads";
import { type PageQuery, sortOf } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { type Palette, paletteOf, type RoleRef } from "./palette";
import { type LimitsView, limitsView } from "./runtime-limits";
import { hasSchedulers, type SchedulersView, schedulersView } from "./schedulers";

const ROLES_CHARTED = 8;

export interface WorkloadRow {
  readonly name: string;
  readonly role: RoleRef;
  readonly replicas: WorkloadRecord["replicas"];
  readonly replicaSets: number | undefined;
  readonly scheduler: string | undefined;
  readonly running: number;
  readonly pending: number;
  /** Per task. */
  readonly requests: Amounts;
  readonly limits: Amounts;
}

export function workloadRowOf(workload: WorkloadBook, palette: Palette): WorkloadRow {
  const { record, running, pending } = workload;
  const spec = specOf(workload);
  const { name, replicas, scheduler } = record;
  const [requests, limits] = [spec.requests, ceilingsOf(spec)];
  return {
    name,
    role: palette(record.role),
    replicas,
    replicaSets: replicaSetsOf(record),
    scheduler,
    running,
    pending,
    requests,
    limits,
  };
}

interface TaskCount {
  readonly role: RoleRef;
  readonly running: number;
  readonly pending: number;
}

export interface WorkloadsView {
  readonly resources: readonly string[];
  /** Over the workloads that pass the filter. */
  readonly running: number;
  readonly pending: number;
  readonly waitingWorkloads: number;
  /** The busiest of the roles one level below the filter's. */
  readonly byRole: readonly TaskCount[];
  readonly otherRoles: number;
  readonly hasSchedulers: boolean;
  readonly schedulers: SchedulersView | undefined;
  readonly table: TablePage<WorkloadRow>;
}

/** By the role one level below `parent` that each workload is in. Its own work goes by its own path. */
function tasksByRole(
  workloads: readonly WorkloadBook[],
  parent: string,
): { path: string; running: number; pending: number }[] {
  const counts = new Map<string, { path: string; running: number; pending: number }>();
  for (const {
    record: { role },
    running,
    pending,
  } of workloads) {
    if (running + pending === 0) continue;
    const cut = role.indexOf("/", parent.length + 1);
    const path = cut < 0 ? role : role.slice(0, cut);
    const count = counts.get(path) ?? { path, running: 0, pending: 0 };
    count.running += running;
    count.pending += pending;
    counts.set(path, count);
  }
  return [...counts.values()];
}

export function workloadsView(state: ClusterState, query: PageQuery): WorkloadsView {
  const palette = paletteOf(state);
  const { rows, ordering } = listWorkloads(state, query);
  const roles = tasksByRole(rows, query.role ?? ROOT_ROLE);
  const busiest = firstRows(
    roles,
    { keyOf: ({ path, running, pending }) => [running + pending, path], reversed: 0 },
    ROLES_CHARTED,
  );
  const table = tablePageOf(rows, ordering, query.page, (row) => workloadRowOf(row, palette));
  const isAsked = (name: string): boolean =>
    GOVERNED_RESOURCES.includes(name) ||
    name === sortOf(query).resource ||
    table.items.some(({ requests }) => name in requests);
  return {
    resources: resourceNames(state).filter(isAsked),
    running: rows.reduce((sum, { running }) => sum + running, 0),
    pending: rows.reduce((sum, { pending }) => sum + pending, 0),
    waitingWorkloads: rows.filter(({ pending }) => pending > 0).length,
    byRole: busiest.map(({ path, running, pending }) => ({
      role: palette(path),
      running,
      pending,
    })),
    otherRoles: roles.length - busiest.length,
    hasSchedulers: hasSchedulers(state),
    schedulers: schedulersView(state, { ...query, q: undefined, page: 1 }),
    table,
  };
}

export interface TaskSource extends Pick<TaskRecord, "draws" | "guest"> {
  /** Some of its requests come out of no reservation. */
  readonly unreserved: boolean;
}

export function sourceOf({ spec, draws, guest }: TaskRecord): TaskSource {
  const unreserved = chargesOf(spec, guest).some(
    ({ resource, request }) => request > drawnIn(draws, resource),
  );
  return { draws, guest, unreserved };
}

export type TaskRow = TaskSource &
  Replica &
  Pick<TaskRecord, "index" | "node" | "pinnedTo" | "submittedAt" | "startedAt" | "spec">;

export interface WorkloadView extends WorkloadRow {
  readonly record: WorkloadRecord;
  readonly containers: readonly ContainerAmounts[];
  readonly nodes: number;
  /** The index of the task that the address asks about, if there is one such. */
  readonly shownTask: number | undefined;
  /** Its tasks request different amounts, primaries aside. */
  readonly isUneven: boolean;
  readonly matches: Matches;
  readonly findings: readonly FindingItem[];
  /** What each primary asks for, if it has those. */
  readonly primary: Pick<WorkloadRow, "requests" | "limits"> | undefined;
  /** On the node of its first running task, if there is one. */
  readonly runtime: { readonly node: string | undefined; readonly limits: LimitsView | undefined };
  readonly table: TablePage<TaskRow>;
}

export function workloadView(
  state: ClusterState,
  name: string,
  query: PageQuery,
): WorkloadView | undefined {
  const workload = state.workloads.get(name);
  if (!workload) return undefined;
  const { rows, ordering } = listTasks(state, {
    workload: name,
    sort: query.sort,
    status: query.status,
  });
  const { record } = workload;
  const nodes = new Set(tasksOf(workload).flatMap(({ node }) => node ?? []));
  const [node] = nodes;
  const usual = specOf(workload);
  const primary = record.primaryRequests && primarySpecOf(record);
  return {
    ...workloadRowOf(workload, paletteOf(state)),
    record,
    containers: containerAmountsOf(record),
    nodes: nodes.size,
    shownTask: workload.slots[Number(query.show ?? -1)]?.index,
    isUneven: tasksOf(workload).some(
      ({ index, spec }) => !isPrimary(record, index) && !isSameData(spec.requests, usual.requests),
    ),
    // The page says more about its pending tasks than that finding does.
    findings: workloadFindings(state, workload, new Layouts(state))
      .filter(({ kind }) => kind !== "work-pending")
      .map((one) => findingItem(state, one)),
    matches: matchesOf(state, record),
    primary: primary && { requests: primary.requests, limits: ceilingsOf(primary) },
    runtime: { node, limits: limitsView(record, state.nodes.get(node ?? "")) },
    table: tablePageOf(rows, ordering, query.page, (task) => ({
      ...task,
      ...sourceOf(task),
      ...replicaOf(state, task),
    })),
  };
}
