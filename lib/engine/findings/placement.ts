/** Running tasks that are not where their workload's rules would have them. */
import { CONTAINER_SETTINGS } from "@/lib/model/container-settings";
import { counted, listed } from "@/lib/model/format";
import {
  type NodeRecord,
  OPERATING_SYSTEMS,
  type OperatingSystem,
  type TaskRecord,
} from "@/lib/model/records";
import type { Crowding } from "../domains";
import { mayStayOn, meetsConstraint } from "../eligibility";
import type { Layouts } from "../layouts";
import { keepsApart } from "../partitions";
import { tasksOf } from "../read";
import { ignoredOn } from "../runtime-limits";
import type { ClusterState, NodeBook, WorkloadBook } from "../state";
import type { Finding } from "./finding";

/** "api", or "api and 2 others". */
export function firstAndOthers(names: Iterable<string>): string {
  const [first = "", ...others] = [...new Set(names)].sort();
  return others.length > 0 ? `${first} and ${counted(others.length, "other")}` : first;
}

export function misplacedFindings({ record, tasks }: NodeBook): Finding[] {
  const misplaced: TaskRecord[] = [];
  for (const task of tasks) if (!mayStayOn(task.spec, record)) misplaced.push(task);
  if (misplaced.length === 0) return [];
  const describe = (): string => {
    const against = misplaced.map(({ spec }) =>
      meetsConstraint(spec, record) ? "a NoExecute taint" : "a placement constraint",
    );
    return `${record.name} runs ${counted(misplaced.length, "task")} (${firstAndOthers(misplaced.map(({ workload }) => workload))}) against ${listed([...new Set(against)].sort())}.`;
  };
  const subject = { kind: "node", name: record.name } as const;
  return [{ kind: "placement-broken", subject, extent: misplaced.length, describe }];
}

function running(state: ClusterState, workload: WorkloadBook): [TaskRecord, NodeRecord][] {
  return tasksOf(workload).flatMap((task) => {
    const node = state.nodes.get(task.node ?? "");
    return node ? [[task, node.record]] : [];
  });
}

const CROWDED: Readonly<Record<Crowding, string>> = {
  node: "on a node with another of the same partition",
  spread: "where its rule for spreading allows fewer",
  fault: "in a fault domain that holds too many of them",
  upgrade: "in an upgrade domain that holds too many of them",
};

function crowding(state: ClusterState, workload: WorkloadBook, layouts: Layouts): Finding[] {
  const { name } = workload.record;
  if (!keepsApart(workload.record)) return [];
  const breaches = running(state, workload).flatMap(
    ([task, node]) => layouts.of(task)?.breachOn(node) ?? [],
  );
  if (breaches.length === 0) return [];
  const describe = (): string => {
    const parts = Object.entries(CROWDED).flatMap(([kind, where]) => {
      const { length } = breaches.filter((breach) => breach === kind);
      return length > 0 ? [`${counted(length, "replica")} ${where}`] : [];
    });
    return `${name} has ${listed(parts)}.`;
  };
  const subject = { kind: "workload", name } as const;
  return [{ kind: "replicas-crowded", subject, extent: breaches.length, describe }];
}

function ignoredSettings(state: ClusterState, workload: WorkloadBook): Finding[] {
  const { name, containers } = workload.record;
  if (!containers.some(({ settings }) => settings)) return [];
  const cases = running(state, workload).flatMap(([, node]) =>
    containers.flatMap((one) => ignoredOn(one, node).map((setting) => ({ node, setting }))),
  );
  if (cases.length === 0) return [];
  const sentenceFor = (only: OperatingSystem): string[] => {
    const these = cases.filter(({ setting }) => CONTAINER_SETTINGS[setting].only === only);
    if (these.length === 0) return [];
    const nodes = new Set(these.map(({ node }) => node.name));
    const attributes = new Set(these.map(({ setting }) => CONTAINER_SETTINGS[setting].attribute));
    const [meant, other] = only === "linux" ? ["Linux", "Windows"] : ["Windows", "Linux"];
    return [
      `${name} sets ${listed([...attributes])}, for ${meant} alone, but runs on ${counted(nodes.size, `${other} node`)} (${firstAndOthers(nodes)}).`,
    ];
  };
  const describe = (): string => OPERATING_SYSTEMS.flatMap(sentenceFor).join(" ");
  const extent = new Set(cases.map(({ node }) => node)).size;
  return [{ kind: "setting-ignored", subject: { kind: "workload", name }, extent, describe }];
}

export function placementFindings(
  state: ClusterState,
  workload: WorkloadBook,
  layouts: Layouts,
): Finding[] {
  return [...crowding(state, workload, layouts), ...ignoredSettings(state, workload)];
}
