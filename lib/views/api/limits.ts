/** What each task's limits become in the runtime. */
import { z } from "zod";
import { asTask } from "@/lib/engine/partitions";
import { type Fields, type RuntimeLimits, runtimeLimitsOf } from "@/lib/engine/runtime-limits";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import type { TaskRecord } from "@/lib/model/records";
import type { Column, Listing } from "../listing";
import type { Filter } from "../query";
import { listTasks } from "./tasks";

const fields = z.record(z.string(), z.number());

export const limitsSchema = z
  .object({
    workload: z.string(),
    index: z.int(),
    node: z.string().nullable(),
    cgroup: fields.describe("The cgroup that holds all of the task's Linux processes."),
    containers: z
      .array(
        z.object({
          name: z.string(),
          docker: fields.describe("As a container: Docker's host configuration."),
          cgroup: fields.describe("As a Linux process."),
          windowsJob: fields.describe("As a Windows process. `CpuRate` needs the node's size."),
          ignored: z.array(z.string()).readonly().describe("Settings for the other kind of node."),
        }),
      )
      .readonly(),
  })
  .meta({
    id: "RuntimeLimits",
    description: "Apportion computes these; the runtime imposes them.",
  });

function limitsOfTask(state: ClusterState, task: TaskRecord): RuntimeLimits {
  const { record } = state.workloads.get(task.workload) as WorkloadBook;
  return runtimeLimitsOf(asTask(record, task.index), state.nodes.get(task.node ?? ""));
}

function formatFields(values: Fields): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${value}`)
    .join(" ");
}

export function listLimits(
  state: ClusterState,
  filter: Filter,
): Listing<TaskRecord, z.output<typeof limitsSchema>> {
  const tasks = listTasks(state, filter);
  const byContainer = (runtime: "docker" | "cgroup" | "windowsJob"): Column<TaskRecord> => [
    runtime,
    (task) =>
      limitsOfTask(state, task)
        .containers.map((container) => `${container.name}: ${formatFields(container[runtime])}`)
        .join("; "),
  ];
  return {
    get rows() {
      return tasks.rows;
    },
    ordering: tasks.ordering,
    shortlist: tasks.shortlist,
    itemOf: (task) => {
      const { workload, index, node } = task;
      return { workload, index, node, ...limitsOfTask(state, task) };
    },
    columns: () => [
      ["workload", ({ workload }) => workload],
      ["index", ({ index }) => index],
      ["node", ({ node }) => node],
      ["task cgroup", (task) => formatFields(limitsOfTask(state, task).cgroup)],
      ...(["docker", "cgroup", "windowsJob"] as const).map(byContainer),
    ],
  };
}
