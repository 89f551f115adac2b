import { mayStartOn } from "@/lib/engine/eligibility";
import type { FindingKind } from "@/lib/engine/findings/finding";
import { nodeFindings } from "@/lib/engine/findings/nodes";
import {
  isActive,
  nodeAccount,
  nodeFree,
  reservationsOn,
  resourceNames,
  tasksOf,
  unreservedPorts,
} from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import { formatLabels } from "@/lib/model/csv-notation";
import type { Ordering } from "@/lib/model/first-rows";
import { LABEL_GROUP } from "@/lib/model/lists";
import { naturalKey } from "@/lib/model/order";
import { containsPorts } from "@/lib/model/ports";
import type { NodeRecord } from "@/lib/model/records";
import { isWithin } from "@/lib/model/role-path";
import { formatTaints } from "@/lib/model/taints";
import { amountColumn, type Column, type Listing, nameKey, ratio } from "../listing";
import { eligibilityOf, type Filter, sortOf, textMatcher } from "../query";
import { publicUse } from "./cluster";
import { computed, writtenColumn } from "./csv-columns";
import { publicNode } from "./records";
import type { NodeItem, ResourceUse } from "./schemas";

export function nodeUse(node: NodeBook, resource: string): Required<ResourceUse> {
  const { capacity, requested, limits, capped, reserved } = nodeAccount(node, resource);
  const uncapped = node.tasks.size - capped;
  return { capacity, requested, limits, uncapped, reserved, free: nodeFree(node, resource) };
}

/** Requests or limits over capacity, in one resource or, with none named, in the fullest. */
export function nodeLoad(
  node: NodeBook,
  measure: "requested" | "limits",
  resource: string,
): number {
  let load = 0;
  for (const account of resource ? [nodeAccount(node, resource)] : node.accounts.values()) {
    load = Math.max(load, ratio(account[measure], account.capacity));
  }
  return load;
}

/** The node's value for the filter's `group`, or "" if it has none. */
export function groupOf(record: NodeRecord, group: string): string {
  if (
    group === "state" ||
    group === "faultDomain" ||
    group === "upgradeDomain" ||
    group === "nodeType"
  ) {
    return record[group] ?? "";
  }
  const label = group.slice(LABEL_GROUP.length);
  return Object.hasOwn(record.labels, label) ? (record.labels[label] ?? "") : "";
}

/** Groups go by name, and the nodes that have none come last. */
export function groupKey(value: string): string {
  return value === "" ? "\uffff" : `${naturalKey(value)}\0${value}`;
}

function hasFinding(state: ClusterState, node: NodeBook, finding: FindingKind): boolean {
  return nodeFindings(state, node).some(({ kind }) => kind === finding);
}

function labelTexts({ labels }: NodeRecord): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

function nodesPassing(state: ClusterState, filter: Filter): NodeBook[] {
  const { role, fits, workload } = filter;
  const rules = eligibilityOf(filter);
  const matches = textMatcher(filter);
  const hosts = new Set(tasksOf(state.workloads.get(workload ?? "")).map(({ node }) => node));
  const serves = (node: NodeBook, path: string): boolean =>
    [...node.tasks].some(({ spec }) => isWithin(spec.role, path)) ||
    reservationsOn(state, node).some(({ record }) => isWithin(record.role, path));
  const hasRoom = (node: NodeBook, { resources, ports }: NonNullable<Filter["fits"]>): boolean =>
    isActive(node) &&
    Object.entries(resources).every(([resource, amount]) => amount <= nodeFree(node, resource)) &&
    (!ports || containsPorts(unreservedPorts(state, node), ports));

  return state.nodes.values().filter((node) => {
    const { name, agentId, faultDomain = "", upgradeDomain = "", nodeType = "" } = node.record;
    return (
      (!filter.state || node.record.state === filter.state) &&
      (!filter.nodeType || nodeType === filter.nodeType) &&
      (!filter.node || name === filter.node) &&
      (!workload || hosts.has(name)) &&
      (!role || serves(node, role)) &&
      (!rules || mayStartOn(rules, node.record)) &&
      (!fits || hasRoom(node, fits)) &&
      (!filter.finding || hasFinding(state, node, filter.finding)) &&
      matches(() => [
        name,
        agentId,
        faultDomain,
        upgradeDomain,
        nodeType,
        ...labelTexts(node.record),
      ])
    );
  });
}

export function nodeOrdering(filter: Filter): Ordering<NodeBook> {
  const { column, resource, descending } = sortOf(filter);
  const valueOf = (node: NodeBook): number | string => {
    if (column === "requested" || column === "limits") return nodeLoad(node, column, resource);
    if (column === "free") return nodeFree(node, resource);
    return column === "tasks" ? node.tasks.size : nameKey(node.record);
  };
  const { group } = filter;
  if (!group) {
    return {
      keyOf: (node) => [valueOf(node), nameKey(node.record)],
      reversed: descending ? 0 : undefined,
    };
  }
  // One string for a whole group, which compares far faster than an equal one made for each node.
  const groupKeys = new Map<string, string>();
  const groupKeyOf = ({ record }: NodeBook): string => {
    const value = groupOf(record, group);
    if (!groupKeys.has(value)) groupKeys.set(value, groupKey(value));
    return groupKeys.get(value) as string;
  };
  return {
    keyOf: (node) => [groupKeyOf(node), valueOf(node), nameKey(node.record)],
    reversed: descending ? 1 : undefined,
  };
}

function resourceColumns(state: ClusterState, resource: string): Column<NodeBook>[] {
  const sides = state.nodes.values().some(({ record }) => resource in record.machine)
    ? (["capacity", "machine"] as const)
    : (["capacity"] as const);
  const measured = (title: string, measure: keyof ResourceUse): Column<NodeBook> =>
    computed(amountColumn(resource, title, (node: NodeBook) => nodeUse(node, resource)[measure]));
  return [
    ...sides.map((side) => writtenColumn(resource, side, ({ record }: NodeBook) => record[side])),
    measured("effective capacity", "capacity"),
    ...(["requested", "limits", "reserved", "free"] as const).map((one) => measured(one, one)),
    computed([`${resource} uncapped tasks`, (node) => nodeUse(node, resource).uncapped]),
  ];
}

export function listNodes(state: ClusterState, filter: Filter): Listing<NodeBook, NodeItem> {
  const resources = resourceNames(state);
  return {
    rows: nodesPassing(state, filter),
    ordering: nodeOrdering(filter),
    itemOf: (node) => ({
      ...publicNode(node.record),
      used: node.record.used && publicAmounts(node.record.used),
      tasks: node.tasks.size,
      resources: Object.fromEntries(
        resources.map((resource) => [resource, publicUse(resource, nodeUse(node, resource))]),
      ),
    }),
    columns: () => [
      ["name", ({ record }) => record.name],
      ["state", ({ record }) => record.state],
      ["fault domain", ({ record }) => record.faultDomain ?? null],
      ["upgrade domain", ({ record }) => record.upgradeDomain ?? null],
      ["node type", ({ record }) => record.nodeType ?? null],
      ["taints", ({ record }) => formatTaints(record.taints)],
      ["labels", ({ record }) => formatLabels(record.labels)],
      computed(["tasks", ({ tasks }) => tasks.size]),
      ...resources.flatMap((resource) => resourceColumns(state, resource)),
    ],
  };
}
