/** A fix in the making. Amounts are kept apart from the commands, so that they can grow. */
import { addAmounts, type Amounts, amountOf, isNothing, publicAmounts } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import { describeAmounts, formatAmount, listed } from "@/lib/model/format";
import { describeHolding, holdsNothing } from "@/lib/model/holdings";
import { DEFAULT_NODE_PORTS, mergePorts, type Ports, subtractPorts } from "@/lib/model/ports";
import type { NodeRecord, Quota } from "@/lib/model/records";
import { resourceNoun } from "@/lib/model/resources";
import { setQuotaOf, withOwnLabels } from "@/lib/model/restate";
import { quotaOf } from "../read";
import type { ClusterState } from "../state";

export interface Step {
  /** An order, in lower case: "release reservation r2". */
  readonly summary: string;
  /** Whom it costs, as a sentence. What it does to tasks is found by trying it. */
  readonly cost?: string;
  readonly commands: readonly CommandInput[];
}

export interface NewNode {
  /** The node whose labels, taints and domains it takes, so as to be eligible. */
  readonly like: NodeRecord | undefined;
  readonly ports: Ports;
  readonly size: Amounts;
}

export interface Proposal {
  readonly steps: readonly Step[];
  /** By role, its quota as it would be. */
  readonly quotas: ReadonlyMap<string, Quota>;
  readonly node?: NewNode;
  /** Comes last, since it may be on the new node. */
  readonly claim?: Step;
  /** Its amounts cover the waiting work that is served first, too. */
  readonly coversAhead?: boolean;
}

export const NO_PROPOSAL: Proposal = { steps: [], quotas: new Map() };

export function proposing(step: Step): Proposal {
  return { ...NO_PROPOSAL, steps: [step] };
}

export function withQuota(proposal: Proposal, role: string, quota: Quota): Proposal {
  return { ...proposal, quotas: new Map(proposal.quotas).set(role, quota) };
}

export function newNodeNames(state: ClusterState, count: number): string[] {
  const names: string[] = [];
  for (let number = 1; names.length < count; number++) {
    if (!state.nodes.get(`new-node-${number}`)) names.push(`new-node-${number}`);
  }
  return names;
}

export function newNodeName(state: ClusterState): string {
  return newNodeNames(state, 1)[0] as string;
}

/** The manual capacity that counts as `amount`. */
export function writtenCapacity({ cluster: { settings } }: ClusterState, size: Amounts): Amounts {
  const parts: Amounts = settings.percentageAppliesToManual
    ? { cpu: settings.cpuPercentage, memory: settings.memoryPercentage }
    : {};
  return Object.fromEntries(
    Object.entries(size).map(([name, amount]) => [name, Math.ceil(amount / (parts[name] ?? 1))]),
  );
}

function nodeStep(state: ClusterState, { like, ports, size }: NewNode): Step {
  const capacity = writtenCapacity(state, size);
  const { labels, taints, faultDomain, upgradeDomain, nodeType, os, machine = {} } = like ?? {};
  // A type's machine size would cap the capacity.
  const typed =
    nodeType === undefined ? [] : Object.keys(capacity).filter((name) => name in machine);
  const usual = like?.ports ?? DEFAULT_NODE_PORTS;
  const holding = { resources: capacity, ports: subtractPorts(ports, usual) };
  const kind = like ? `, labelled like ${like.name}` : "";
  return {
    summary: `add a node${holdsNothing(holding) ? "" : ` with ${describeHolding(holding)}`}${kind}`,
    commands: withOwnLabels(
      {
        type: "putNode",
        name: newNodeName(state),
        labels,
        faultDomain,
        upgradeDomain,
        nodeType,
        os,
        capacity: publicAmounts(capacity),
        machine: publicAmounts(
          Object.fromEntries(typed.map((name) => [name, amountOf(capacity, name)])),
        ),
        ports: [...mergePorts(usual, ports)],
        taints: taints?.slice(),
      },
      state.cluster.nodeTypes,
    ),
  };
}

function quotaStep(state: ClusterState, role: string, quota: Quota, force: boolean): Step {
  const old = quotaOf(state, role);
  const changes = (side: "guarantee" | "limit", verb: string): string[] =>
    Object.entries(addAmounts(quota[side], old[side], -1)).map(
      ([name, change]) =>
        `${verb} the ${resourceNoun(name)} ${side} of ${role} by ${formatAmount(name, Math.abs(change))}, to ${formatAmount(name, amountOf(quota[side], name))}`,
    );
  const lost = addAmounts(old.guarantee, quota.guarantee, -1);
  return {
    summary: listed([...changes("limit", "raise"), ...changes("guarantee", "lower")]),
    cost: isNothing(lost) ? undefined : `${role} is guaranteed ${describeAmounts(lost)} less.`,
    commands: [{ ...setQuotaOf(role, quota), ...(force && { force }) }],
  };
}

/** `force` is for a cluster whose quotas are already in breach. */
export function stepsOf(state: ClusterState, proposal: Proposal, force: boolean = false): Step[] {
  return [
    ...proposal.steps,
    ...(proposal.node ? [nodeStep(state, proposal.node)] : []),
    ...[...proposal.quotas].map(([role, quota]) => quotaStep(state, role, quota, force)),
    ...(proposal.claim ? [proposal.claim] : []),
  ];
}
