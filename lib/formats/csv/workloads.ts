import { publicAmounts, publicLimits } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { isSameData } from "@/lib/model/equal";
import {
  EVERY_NODE,
  type TaskRecord,
  type TaskSpec,
  type WorkloadRecord,
} from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { formatTaints, parseTolerations, type Toleration } from "@/lib/model/taints";
import { quoted } from "../report";
import { parsePlainNumber, parseReplicas } from "./cells";
import {
  indexBy,
  nameReader,
  type NodeCheck,
  type Planner,
  type RowPlan,
  sameValues,
  unlessEmpty,
} from "./planner";
import type { RowReader, Sourced } from "./row-reader";
import type { CsvOptions } from "./types";
import { parseSeparation, unlessNone } from "./words";

/** By workload, the node that all its tasks run on, or null if there is no one such node. */
function* homesOf(tasks: readonly TaskRecord[]): Steps<Map<string, string | null>> {
  const homes = new Map<string, string | null>();
  yield* pace(tasks, ({ workload, node }) => {
    const home = homes.get(workload);
    homes.set(workload, home === undefined || home === node ? node : null);
  });
  return homes;
}

/** The workloads with a task that a platform reported as unlike the others. */
function* unevenOf(tasks: readonly TaskRecord[]): Steps<Set<string>> {
  const [specs, uneven] = [new Map<string, TaskSpec>(), new Set<string>()];
  yield* pace(tasks, ({ workload, spec }) => {
    const first = specs.get(workload);
    if (!first) specs.set(workload, spec);
    else if (first !== spec && !isSameData(first, spec)) uneven.add(workload);
  });
  return uneven;
}

function isSameButForReplicas(
  workload: CommandOf<"putWorkload">,
  current: WorkloadRecord,
): boolean {
  return (
    (workload.role ?? DEFAULT_ROLE) === current.role &&
    sameValues(workload.requests, current.requests) &&
    sameValues(workload.limits, current.limits) &&
    sameValues(workload.ports, current.ports) &&
    workload.constraint === current.constraint &&
    formatTaints(workload.tolerations) === formatTaints(current.tolerations) &&
    workload.apart === current.apart &&
    (workload.partitions ?? 1) === (current.partitions ?? 1)
  );
}

function readWorkload(
  row: RowReader,
  name: string,
  current: WorkloadRecord | undefined,
  options: CsvOptions,
): Sourced<"putWorkload"> | undefined {
  const role = row.text("role", current?.role);
  return row.command({
    type: "putWorkload",
    name,
    role: row.sheet.fields.has("role") ? (role ?? options.role) : (options.role ?? role),
    replicas: row.value("replicas", parseReplicas, current?.replicas),
    requests: unlessEmpty(row.amounts("requests", current?.requests)),
    limits: unlessEmpty(row.amounts("limits", current?.limits)),
    ports: unlessEmpty(row.ports(current?.ports)),
    node: row.text("node"),
    containers: unlessEmpty(current?.containers)?.map((container) => ({
      ...container,
      requests: publicAmounts(container.requests),
      limits: publicLimits(container.limits),
    })),
    process: current?.process,
    acceptedRoles: current?.acceptedRoles?.slice(),
    constraint: row.text("constraint", current?.constraint),
    tolerations: row
      .value<readonly Toleration[]>(
        "tolerations",
        unlessNone(parseTolerations),
        current?.tolerations,
      )
      ?.slice(),
    apart: row.value("apart", parseSeparation, current?.apart),
    partitions: row.value("partitions", parsePlainNumber, current?.partitions),
    primaryRequests: current?.primaryRequests && publicAmounts(current.primaryRequests),
    upgrading: current?.upgrading,
    spread: current?.spread?.slice(),
    scheduler: current?.scheduler,
    hostsScheduler: current?.hostsScheduler,
  });
}

/** `home` is the node that all the workload's tasks run on, if there is one. */
function planChange(
  row: RowReader,
  put: Sourced<"putWorkload">,
  current: WorkloadRecord,
  home: string | null | undefined,
  isUneven: boolean,
): RowPlan["commands"] {
  const { name, node, replicas = 1 } = put.command;
  const addsTasks = replicas !== current.replicas && !(Number(replicas) < Number(current.replicas));
  const booksTasks = node !== undefined && replicas !== 0 && (home !== node || addsTasks);
  if (!booksTasks && isSameButForReplicas(put.command, current)) {
    if (replicas === current.replicas) return [];
    // putWorkload would make all its tasks alike, and drop what a platform reported of them.
    const scale = row.command({ type: "scaleWorkload", workload: name, replicas });
    return scale ? [["workloads", scale]] : [];
  }
  if (current.traits || (isUneven && !current.primaryRequests)) {
    row.sheet.table.report.warning(
      `${quoted(name)} is defined anew, as more than its replicas change: its tasks become alike, and lose what only its platform reported`,
      row.row.line,
    );
  }
  return [["workloads", put]];
}

export function* workloadPlanner(
  records: readonly WorkloadRecord[],
  tasks: readonly TaskRecord[],
  options: CsvOptions,
  checkNode: NodeCheck,
): Steps<Planner> {
  const byName = yield* indexBy(records, ({ name }) => name);
  const [homes, uneven] = [yield* homesOf(tasks), yield* unevenOf(tasks)];
  return {
    nameOf: yield* nameReader(byName),
    plan(row, name) {
      const current = byName.get(name);
      const put = readWorkload(row, name, current, options);
      if (!put) return undefined;
      const { requests = {}, limits = {}, replicas, node } = put.command;
      row.checkLimits("limits", limits, "request", requests);
      const nodeProblem =
        node &&
        (replicas === EVERY_NODE ? "A workload on every node cannot name one" : checkNode(node));
      if (nodeProblem) row.refuse(nodeProblem, "node");
      if (row.failed) return undefined;

      return current
        ? {
            isNew: false,
            commands: planChange(row, put, current, homes.get(name), uneven.has(name)),
          }
        : { isNew: true, commands: [["workloads", put]] };
    },
    *missing(isNamed) {
      for (const { name } of records) {
        if (isNamed(name)) continue;
        yield {
          name,
          key: name,
          removal: [["removeWorkloads", { type: "removeWorkload", workload: name }]],
        };
      }
    },
  };
}
